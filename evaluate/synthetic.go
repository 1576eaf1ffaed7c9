package evaluate

import (
	"context"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/report"
	"github.com/impugen/impugen/table"
)

// SyntheticOptions steer Synthetic. The zero value is valid.
type SyntheticOptions struct {
	Options
	// Holdout has real rows that the generator never saw. The membership scores
	// need it, and it is the best reference for the rest.
	Holdout *table.Table
	// Trial stands in for a Holdout where the generator saw every real row.
	Trial *Trial
	// Target names the column to predict, for MLEfficiency and Effects. It defaults to the Formula's outcome.
	Target string
	// Formula gives the regression for Effects in R's notation, such as "y ~ trt * x". Without
	// one, the Target is regressed on the other columns and on any clear interactions.
	Formula string
	// Weights names a column of survey weights, for Effects and WeightedMeans.
	Weights string
}

// Check reports a Target, a Formula or Weights that do not suit the real table, so that a caller can know before it generates.
func (o SyntheticOptions) Check(real *table.Table) (err error) {
	defer fault.Recover(&err)
	if o.Target != "" || o.Formula != "" || o.Weights != "" {
		_, err = newSyntheticRun(real, real, o)
	}
	return err
}

// A Trial is a second run of the generator, on the Real rows that are left without a Holdout. See [HoldOut].
type Trial struct{ Synthetic, Real, Holdout *table.Table }

// Scores are the headline figures for a synthetic table. One that could not be
// computed is nil. docs/evaluation.md defines them.
type Scores struct {
	Shape          *float64 `json:"shape"`
	Trend          *float64 `json:"trend"`
	AlphaPrecision *float64 `json:"alpha_precision"`
	BetaRecall     *float64 `json:"beta_recall"`
	C2ST           *float64 `json:"c2st"`
	DetectorAUC    *float64 `json:"detector_auc"`
	MLEfficiency   *float64 `json:"ml_efficiency"`
	DCRShare       *float64 `json:"dcr_share"`
	DPIMIA         *float64 `json:"dpi_mia"`
	ExactCopies    *float64 `json:"exact_copies"`
	EnergyDistance *float64 `json:"energy_distance"`
	NearCopies     *float64 `json:"near_copies"`
	ValidRows      *float64 `json:"valid_rows"`
	RealPeople     *float64 `json:"real_people"`
}

// SyntheticResult judges a synthetic table.
type SyntheticResult struct {
	Scores
	// Reasons says why each nil score is nil, by its JSON key.
	Reasons map[string]string `json:"reasons"`
	// Reference is what real rows score in the synthetic table's place.
	Reference Scores `json:"reference"`
	// ReferenceMethod says which real rows those were.
	ReferenceMethod string `json:"reference_method"`
	// Halves is what half of the real table scores against the other half. It is set
	// when the holdout is so small that it scores poorly by chance, and is then the bar for grades.
	Halves *Scores `json:"halves,omitempty"`

	// Groups is set if the real rows are related.
	Groups  *Groups  `json:"groups,omitempty"`
	Effects *Effects `json:"effects"`
	// WeightedMeans is set if the options name Weights.
	WeightedMeans []WeightedMean    `json:"weighted_means,omitempty"`
	Utility       *Utility          `json:"utility,omitempty"`
	Columns       []SyntheticColumn `json:"columns"`
	Summary

	// A report on a database takes these from each of its tables.
	fidelity report.Grade
	privacy  findings
}

// Utility gives the two figures behind MLEfficiency.
type Utility struct {
	Target    string  `json:"target"`
	Metric    string  `json:"metric"` // auc or rmse
	Real      float64 `json:"real"`
	Synthetic float64 `json:"synthetic"`
}

// syntheticRun is one evaluation in progress.
type syntheticRun struct {
	*reading
	*SyntheticResult
	real, synthetic, holdout *frame     // holdout may be nil
	target                   int        // among the compared columns, or -1
	analysis                 *analysis  // nil without a target
	weights                  *weighting // may be nil
	// membership is the run that has a holdout: this one, that of the trial, or nil.
	membership *syntheticRun
	exposures  []protect.Exposure
	grid       []int // see metric.Grid; nil if people have several rows
	// literalCopies is ExactCopies without the rows that match only once made-up labels are merged.
	literalCopies float64
	pairs         []metric.Pair
	series        []report.Series
	distances     [2][]float64 // to the closest real row, from synthetic and holdout rows
}

// Synthetic scores a synthetic table against the real one that it was made from.
// Columns are matched by name, and read as the real table suggests.
func Synthetic(ctx context.Context, synthetic, real *table.Table, options SyntheticOptions) (_ *SyntheticResult, err error) {
	defer fault.Recover(&err)
	run, err := newSyntheticRun(synthetic, real, options)
	if err != nil {
		return nil, err
	}
	run.literalCopies = metric.ExactCopies(run.real.cells, run.synthetic.cells)
	run.mergeRareLevels()
	run.findFolds(ctx)
	if run.membership != nil && run.membership != run {
		run.membership.mergeRareLevels()
		run.membership.findFolds(ctx)
	}
	run.scoreFidelity(ctx)
	run.scorePrivacy(ctx)
	run.scoreUtility(ctx)
	run.compareEffects(ctx)
	run.compareWeightedMeans()
	run.checkColumns()
	run.scorePeople()
	run.scoreGroups()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	run.Summary = summarise(run.page())
	return run.SyntheticResult, nil
}

func newSyntheticRun(synthetic, real *table.Table, options SyntheticOptions) (run *syntheticRun, err error) {
	run = &syntheticRun{SyntheticResult: &SyntheticResult{Reasons: map[string]string{}}}
	options.skipFakes = true
	run.reading, run.real, err = newReading(options.input(real, "the real table"), options.Options)
	if err != nil {
		return nil, err
	}
	run.weights, err = run.findWeights(run.real, options.Weights)
	if err != nil {
		return nil, err
	}
	run.analysis, run.target, err = run.newAnalysis(run.real, options)
	if err != nil {
		return nil, err
	}
	tables := []input{options.input(synthetic, "the synthetic table")}
	if options.Holdout != nil {
		tables = append(tables, options.input(options.Holdout, "the holdout"))
	}
	frames, err := run.readAll(tables...)
	run.synthetic = frames[0]
	trial := options.Trial
	switch {
	case err != nil:
	case options.Holdout != nil:
		run.membership, run.holdout = run, frames[1]
	case trial != nil:
		run.membership, err = newSyntheticRun(trial.Synthetic, trial.Real, SyntheticOptions{Options: options.Options, Holdout: trial.Holdout})
	}
	return run, err
}
