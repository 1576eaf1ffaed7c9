package ensemble

import (
	"context"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/cellwise"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/random"
)

// withEveryMember hides that a fit was brief, which would leave out the forests and the kernel.
func withEveryMember(inner method.Method) method.Method {
	fit := inner.Fit
	inner.Fit = func(ctx context.Context, data encoded.Data, options method.Options) (method.Model, method.Training, error) {
		model, training, err := fit(ctx, data, options)
		training.Budget = 1000
		return model, training, err
	}
	return inner
}

var subject = methodtest.Subject{
	Method: Around(withEveryMember(cellwise.Method)),
	Small:  map[string]string{"width": "32", "hidden": "48", "blocks": "2"},
	Wrong:  map[string]string{"ensemble": "maybe"},
}

func TestContract(t *testing.T) { subject.CheckContract(t) }

// The network has five steps here and below, so the regressions must do the work.
func TestKnownAnswers(t *testing.T) {
	model := subject.MustFit(t, methodtest.Known(3000), subject.Options(5, nil))
	methodtest.CheckCentre(t, model.Sampler("median"), 1, 0.1)
	methodtest.CheckCentre(t, model.Sampler("mean"), 1.38, 0.15)
	methodtest.CheckGenerator(t, model.Sampler("reveal"), 4000, 0.08)
}

func numbers(rows int, row func(stream *random.Stream) []float64) encoded.Data {
	var data encoded.Data
	stream := random.New(3)
	for range rows {
		values := row(stream)
		data.Cells.Width, data.Cells.Values = len(values), append(data.Cells.Values, values...)
	}
	data.Columns = make([]encoded.Column, data.Cells.Width)
	return data
}

func TestAFillFollowsABendAndGoesOnBeyondTheObservedRows(t *testing.T) {
	data := numbers(400, func(s *random.Stream) []float64 {
		x, u := s.NormFloat64(), s.NormFloat64()
		level := math.NaN() // seen only at the higher x
		if x > -0.3 {
			level = math.Floor(min(max(2*x+0.5*s.NormFloat64(), 0), 2))
		}
		return []float64{x, u, math.Abs(u) + 0.1*s.NormFloat64(), level}
	})
	data.Columns[3].Levels = 3
	model := subject.MustFit(t, data, subject.Options(5, nil))
	for _, u := range []float64{-1.5, 0.2, 1} {
		row := encoded.Cells{Width: 4, Values: []float64{0, u, math.NaN(), 0}}
		methodtest.Fill(model.Sampler("median"), row)
		methodtest.Near(t, "the fill", row.Values[2], math.Abs(u), 0.15)
	}
	low := numbers(1000, func(*random.Stream) []float64 { return []float64{-1.5, 0.5, 0.5, math.NaN()} }).Cells
	methodtest.Fill(model.Sampler("draw"), low)
	higher := 0.0
	for _, level := range low.Known(3) {
		higher += min(level, 1) / 1000
	}
	methodtest.Near(t, "the share of higher levels at a low x", higher, 0, 0.02)
}

func TestAShareableModelHoldsNoRow(t *testing.T) {
	for _, shareable := range []bool{false, true} {
		options := subject.Options(5, nil)
		options.Shareable = shareable
		holdsRows := false
		for name := range subject.MustFit(t, methodtest.Mixed(200), options).State().Tensors {
			for _, member := range []string{"centres", "classes", "residuals", "spreads"} {
				holdsRows = holdsRows || strings.HasSuffix(name, member)
			}
		}
		if holdsRows == shareable {
			t.Errorf("shareable: %v; it holds forests or centres: %v", shareable, holdsRows)
		}
	}
}

// In y = x·z + ε, with all three standard, x given the others has mean y·z/(1 + z²) and variance 1/(1 + z²).
func TestDrawsOfAFactorNarrowWhereItsInteractionIsStrong(t *testing.T) {
	data := numbers(1200, func(s *random.Stream) []float64 {
		x, z := s.NormFloat64(), s.NormFloat64()
		return []float64{x, z, x*z + s.NormFloat64()}
	})
	model := subject.MustFit(t, data, subject.Options(5, nil))
	for _, z := range []float64{0, 1, -2} {
		rows := numbers(3000, func(*random.Stream) []float64 { return []float64{math.NaN(), z, 2} }).Cells
		methodtest.Fill(model.Sampler("draw"), rows)
		mean, variance := stat.MeanVariance(rows.Known(0), nil)
		methodtest.Near(t, "the mean", mean, 2*z/(1+z*z), 0.2) // about three standard errors
		methodtest.Near(t, "the variance over the true one", variance*(1+z*z), 1, 0.2)
	}
}

func TestWideningLeavesTheSpaceBetweenModesEmpty(t *testing.T) {
	m := mixture{gaussians: []component{{0.3, -1, 1e-4}, {0.4, 0, 1e-4}, {0.3, 1, 1e-4}}}
	_, before := m.scoreMoments()
	m.widen(-0.3)
	if _, after := m.scoreMoments(); after > 0.9*before {
		t.Errorf("the deviation went from %v to %v", before, after)
	}
	methodtest.Near(t, "the last mode", float64(m.gaussians[2].mean), 1, 0.001)
}
