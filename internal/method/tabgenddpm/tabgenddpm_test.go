package tabgenddpm

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
)

var subject = methodtest.Subject{
	Method: Method,
	Small: map[string]string{"width": "16", "hidden": "32", "heads": "2", "encoders": "1", "decoders": "1",
		"mlp_width": "48", "mlp_layers": "2", "batch": "128", "timesteps": "4", "draws": "3"},
	Large: map[string]string{"width": "64", "hidden": "96", "mlp_width": "160"},
	Wrong: map[string]string{"denoiser": "forest", "heads": "3", "timesteps": "0", "masks": "some", "label": "absent"},
}

func TestContract(t *testing.T) {
	for _, variant := range []map[string]string{{"denoiser": "transformer"}, {"denoiser": "mlp", "masks": "false"}} {
		s := subject
		s.Small = s.Options(0, variant).Settings
		t.Run(variant["denoiser"], s.CheckContract)
	}
}

func fitKnown(t *testing.T, steps int, extra map[string]string) method.Model {
	t.Helper()
	settings := map[string]string{"timesteps": "50", "draws": "384", "batch": "256", "rate": "0.01"}
	maps.Copy(settings, extra)
	options := subject.Options(steps, settings)
	options.Named = map[string]int{"group": 0}
	return subject.MustFit(t, methodtest.Known(20_000), options)
}

func TestBothDenoisersLearnTheKnownTable(t *testing.T) {
	for denoiser, steps := range map[string]int{"transformer": 1100, "mlp": 2000} {
		t.Run(denoiser, func(t *testing.T) {
			fitted := fitKnown(t, steps, map[string]string{"denoiser": denoiser, "whole": "0.6"}) // so short a fit needs more whole rows
			methodtest.CheckCentre(t, fitted.Sampler("median"), 1, 0.15)
			methodtest.CheckCentre(t, fitted.Sampler("mean"), math.Exp(0.8*0.8/2), 0.2)
			methodtest.CheckGenerator(t, fitted.Sampler("ddpm"), 5000, 0.05)
		})
	}
}

func TestVariantOneGeneratesAndSaysThatItCannotImpute(t *testing.T) {
	fitted := fitKnown(t, 1100, map[string]string{"masks": "false"})
	methodtest.CheckGenerator(t, fitted.Sampler("ddpm"), 5000, 0.05)
	if fitted.Advice("median") == "" {
		t.Error("no advice")
	}
}

func TestVariantOneConditionsOnTheLabel(t *testing.T) {
	fitted := fitKnown(t, 1100, map[string]string{"masks": "false", "label": "group", "denoiser": "mlp"})
	reloaded, err := load(methodtest.Columns, fitted.State())
	if err != nil {
		t.Fatal(err)
	}
	methodtest.CheckCentre(t, reloaded.Sampler("median"), 1, 0.15)
	methodtest.CheckGenerator(t, reloaded.Sampler("ddpm"), 5000, 0.05)
}

func TestGapFlagsAreDrawnAloneAndMayBeUnknown(t *testing.T) {
	options := subject.Options(600, map[string]string{"timesteps": "25", "batch": "256", "rate": "0.01"})
	fitted := subject.MustFit(t, methodtest.Gappy(6000), options)
	methodtest.CheckGapFlags(t, fitted.Sampler("draw"), 0.06)
}

func TestTooManyColumnsAreRefusedByTheirLimit(t *testing.T) {
	cells := encoded.Cells{Width: 1500, Values: slices.Repeat([]float64{0, 1, 1}, 1500)}
	_, _, err := fit(t.Context(), encoded.Data{Columns: make([]encoded.Column, cells.Width), Cells: cells}, subject.Options(1, nil))
	if err == nil || !strings.Contains(err.Error(), "at most 512 columns") || fault.Hint(err) == "" {
		t.Errorf("got %v", err)
	}
}
