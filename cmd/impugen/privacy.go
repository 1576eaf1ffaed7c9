package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/fault"
)

func (f *fitFlags) addPrivacy(command *cobra.Command) {
	fitGroup.add(command, func(flags *pflag.FlagSet) {
		flags.Float64Var(&f.Epsilon, "epsilon", 0, "make the model and its generated rows differentially private, at this `number`")
		flags.Float64Var(&f.Delta, "delta", 0, "the `chance` that goes with --epsilon (default 1e-6)")
		flags.IntVar(&f.RowsPerPerson, "rows-per-person", 0, "with --epsilon and --person, use at most `N` of each one's rows (default: paid for)")
	})
}

// checkPrivacy refuses a zero, which the library takes for an option that is not given. That would be a fit with no guarantee.
func (f *fitFlags) checkPrivacy(command *cobra.Command) error {
	for name, value := range map[string]float64{"epsilon": f.Epsilon, "delta": f.Delta, "rows-per-person": float64(f.RowsPerPerson)} {
		if command.Flags().Changed(name) && value == 0 {
			return fault.Usagef("%v must be above 0", fault.Flag(name))
		}
	}
	return nil
}

// followMeasuring shows a private fit's first part, and leaves the screen to the training.
func (a *app) followMeasuring(options *impugen.FitOptions) (finish func()) {
	const scale = 1000
	meter, described := a.newMeter("measuring"), options.Described
	options.Measuring = func(spent float64) { meter.update(int(spent*scale), scale, fmt.Sprintf("ε = %v", options.Epsilon)) }
	options.Described = func(d *impugen.Description) {
		meter.clear()
		described(d)
	}
	return meter.clear
}

// formatLedger is "" for a model that is not private.
func formatLedger(d *impugen.Description) string {
	p := d.Privacy
	if p == nil {
		return ""
	}
	rows := [][]string{{"stage", "queries", "ρ", "share", "δ"}}
	for _, s := range p.Stages {
		rows = append(rows, []string{s.Name, commas(s.Queries), fmt.Sprintf("%.3g", s.Rho), fmt.Sprintf("%.1f%%", 100*s.Rho/p.Rho), fmt.Sprintf("%.3g", s.Delta)})
	}
	rows = append(rows, []string{"conversion to ε", "", "", "", fmt.Sprintf("%.3g", p.ConversionDelta)})
	var text strings.Builder
	fmt.Fprintln(&text, printable("the model is "+p.Guarantee))
	fmt.Fprintf(&text, "the count of rows is noisy, and all other counts are of a private sample of %s\n\n%s\n", commas(d.SampledRows), grid(rows))
	for _, assumption := range p.Assumptions {
		fmt.Fprintln(&text, printable("assumed: "+assumption))
	}
	return text.String()
}
