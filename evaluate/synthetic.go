package evaluate

import (
	"context"
	"errors"
	"fmt"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/table"
)

// SyntheticOptions steer Synthetic. The zero value is valid.
type SyntheticOptions struct {
	Options
	// Holdout has real rows that the generator never saw. The membership scores
	// need it, and it is the best reference for the rest.
	Holdout *table.Table
	// Target names the column to predict, for MLEfficiency.
	Target string
}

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
}

// SyntheticResult judges a synthetic table.
type SyntheticResult struct {
	Scores
	// Reasons says why each nil score is nil, by its JSON key.
	Reasons map[string]string `json:"reasons"`
	// Reference is what real rows score in the synthetic table's place.
	Reference Scores `json:"reference"`
	// ReferenceMethod says which real rows those were.
	ReferenceMethod string            `json:"reference_method"`
	Utility         *Utility          `json:"utility,omitempty"`
	Columns         []SyntheticColumn `json:"columns"`
	Summary
}

// Utility gives the two figures behind MLEfficiency.
type Utility struct {
	Target    string  `json:"target"`
	Metric    string  `json:"metric"` // auc or rmse
	Real      float64 `json:"real"`
	Synthetic float64 `json:"synthetic"`
}

// minReferenceRows is the fewest real rows that are worth splitting for a reference.
const minReferenceRows = 4

// syntheticRun is one evaluation in progress.
type syntheticRun struct {
	*reading
	*SyntheticResult
	real, synthetic, holdout *frame // holdout may be nil
	target                   int    // among the compared columns, or -1
	pairs                    []metric.Pair
	distances                [2][]float64 // to the closest real row, from synthetic and holdout rows
}

// Synthetic scores a synthetic table against the real one that it was made from.
// Columns are matched by name, and read as the real table suggests.
func Synthetic(ctx context.Context, synthetic, real *table.Table, options SyntheticOptions) (_ *SyntheticResult, err error) {
	defer fault.Recover(&err)
	run, err := newSyntheticRun(synthetic, real, options)
	if err != nil {
		return nil, err
	}
	run.pairs = fidelity(ctx, run.suite, run.real.cells, run.synthetic.cells, &run.Scores)
	run.scoreReference(ctx)
	run.scorePrivacy(ctx)
	run.scoreUtility(ctx)
	run.checkColumns()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	run.Summary = summarise(run.page())
	return run.SyntheticResult, nil
}

func newSyntheticRun(synthetic, real *table.Table, options SyntheticOptions) (run *syntheticRun, err error) {
	run = &syntheticRun{SyntheticResult: &SyntheticResult{Reasons: map[string]string{}}, target: -1}
	if run.reading, run.real, err = newReading(options.input(real, "the real table"), options.Options); err != nil {
		return nil, err
	}
	if options.Target != "" {
		if run.target, err = run.findCompared(options.Target); err != nil {
			return nil, fmt.Errorf("target: %w", err)
		}
	}
	run.synthetic, err = run.read(options.input(synthetic, "the synthetic table"))
	if options.Holdout != nil && err == nil {
		run.holdout, err = run.read(options.input(options.Holdout, "the holdout"))
	}
	return run, err
}

// explain records why scores are nil.
func (r *syntheticRun) explain(reason string, keys ...string) {
	for _, key := range keys {
		r.Reasons[key] = reason
	}
}

func fidelity(ctx context.Context, s metric.Suite, real, other method.Cells, scores *Scores) []metric.Pair {
	shape, _ := s.Shape(real, other)
	trend, pairs := s.Trend(ctx, real, other)
	scores.Shape, scores.Trend = &shape, &trend
	scores.AlphaPrecision = new(s.AlphaPrecision(real, other))
	scores.BetaRecall = new(s.BetaRecall(ctx, real, other))
	scores.C2ST = new(s.C2ST(ctx, real, other))
	scores.DetectorAUC = new(s.DetectorAUC(ctx, real, other))
	scores.EnergyDistance = new(s.EnergyDistance(real, other))
	return pairs
}

func (r *syntheticRun) scoreReference(ctx context.Context) {
	switch {
	case r.holdout != nil:
		r.ReferenceMethod = "the holdout, scored as if it were the synthetic table"
		fidelity(ctx, r.suite, r.real.cells, r.holdout.cells, &r.Reference)
	case r.real.rows() >= minReferenceRows:
		r.ReferenceMethod = "one random half of the real table, scored against the other"
		a, b := r.suite.Halves(r.real.cells)
		fidelity(ctx, r.suite, a, b, &r.Reference)
	default:
		r.ReferenceMethod = "none, as the real table has too few rows to split"
	}
}

func (r *syntheticRun) scorePrivacy(ctx context.Context) {
	real, synthetic := r.real.cells, r.synthetic.cells
	r.ExactCopies = new(metric.ExactCopies(real, synthetic))
	if r.holdout == nil {
		r.Reference.ExactCopies = new(metric.Duplicates(real))
		r.explain("needs --holdout: real rows that the generator never saw", "dcr_share", "dpi_mia", "near_copies")
		return
	}
	holdout := r.holdout.cells
	r.Reference.ExactCopies = new(metric.ExactCopies(real, holdout))
	r.distances = [2][]float64{r.suite.ClosestRecords(ctx, real, synthetic), r.suite.ClosestRecords(ctx, real, holdout)}
	r.NearCopies = new(metric.NearCopies(r.distances[0], r.distances[1]))
	r.Reference.NearCopies = new(metric.NearCopies(r.distances[1], r.distances[1]))
	r.scoreMembership(ctx, synthetic, holdout, &r.Scores)
	if r.DPIMIA == nil {
		r.explain("needs a holdout of at least 2 rows", "dpi_mia")
	}
	if holdout.Len() >= minReferenceRows {
		standIn, rest := r.suite.Halves(holdout)
		r.scoreMembership(ctx, standIn, rest, &r.Reference)
	}
}

func (r *syntheticRun) scoreMembership(ctx context.Context, synthetic, holdout method.Cells, scores *Scores) {
	scores.DCRShare = new(r.suite.DCRShare(ctx, r.real.cells, synthetic, holdout))
	if holdout.Len() >= 2 {
		reference, outsiders := r.suite.Halves(holdout)
		scores.DPIMIA = new(r.suite.DPIMIA(ctx, r.real.cells, synthetic, reference, outsiders))
	}
}

func (r *syntheticRun) scoreUtility(ctx context.Context) {
	real, test, err := r.utilityRows()
	if err != nil {
		r.explain(err.Error(), "ml_efficiency")
		return
	}
	e := r.suite.MLEfficiency(ctx, real, r.synthetic.cells, test, r.target)
	r.MLEfficiency, r.Reference.MLEfficiency = &e.Ratio, new(1.0)
	r.Utility = &Utility{Target: r.name(r.target), Metric: "rmse", Real: e.Real, Synthetic: e.Other}
	if r.suite.Columns[r.target].Levels > 0 {
		r.Utility.Metric = "auc"
	}
	if r.holdout == nil {
		r.notef("ml_efficiency was tested on a ninth of the real rows. The generator has seen them, so it may be too high; pass --holdout.")
	}
}

// utilityRows gives the real rows to train and to test on, or why there are none.
func (r *syntheticRun) utilityRows() (train, test method.Cells, err error) {
	if r.target < 0 {
		return train, test, errors.New("needs --target: the column to predict")
	}
	if r.holdout != nil {
		train, test = r.real.cells, r.holdout.cells
	} else {
		train, test = r.suite.SetAside(r.real.cells, r.target)
	}
	switch {
	case r.suite.Columns[r.target].Levels > metric.MaxClasses:
		err = fmt.Errorf("the target has over %d levels", metric.MaxClasses)
	case len(train.Known(r.target)) == 0 || len(test.Known(r.target)) == 0 || len(r.synthetic.cells.Known(r.target)) == 0:
		err = errors.New("too few rows have a value for the target")
	}
	return train, test, err
}
