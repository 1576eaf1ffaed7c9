package evaluate

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
)

// PoolOptions steer Pool. The zero value is valid.
type PoolOptions struct {
	// DF is the degrees of freedom that the analysis would have without gaps. It
	// defaults to the table's df.residual or dfcom column, or else to infinity.
	DF float64
	// Level is that of the confidence intervals, 0.95 by default.
	Level float64
}

// Check reports the options that are wrong whatever the table.
func (o PoolOptions) Check() error {
	switch {
	case !(o.DF >= 0):
		return fault.Usagef("the degrees of freedom must be positive, not %v", o.DF)
	case !(o.Level >= 0 && o.Level < 1):
		return fault.Usagef("the confidence level must lie between 0 and 1, such as 0.95, not %v", o.Level)
	}
	return nil
}

// Pooled is the result of an analysis that was repeated on each draw.
type Pooled struct {
	// Keys are the columns that name a term: term, and any such as y.level.
	Keys  []string
	Terms []PooledTerm
	// Notes say what was assumed or left out.
	Notes []string

	dialect table.Dialect
	mark    string // the decimal mark of the estimates
}

// PooledTerm is one quantity, pooled over the draws.
type PooledTerm struct {
	// Names has a cell for each of the Keys.
	Names []string
	Draws int

	Estimate, StdError    float64
	Statistic, DF, PValue float64
	Low, High             float64
	// Within is the mean squared standard error, and Between the variance of the estimates.
	Within, Between float64
	// RIV is the relative increase in variance that the gaps cause, Lambda their
	// share of the variance, and FMI the fraction of missing information.
	RIV, Lambda, FMI float64
}

// Pool applies Rubin's rules to a table with the columns .imp, term, estimate and
// std.error, which has a row for each term in each draw. Rows of .imp 0 are left out.
func Pool(estimates *table.Table, options PoolOptions) (*Pooled, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	read, err := readEstimates(estimates, options.DF == 0)
	if err != nil {
		return nil, err
	}
	pooled := &read.Pooled
	for _, t := range read.terms {
		pooled.Terms = append(pooled.Terms, rubin(t, cmp.Or(options.DF, t.df), cmp.Or(options.Level, 0.95)))
	}
	return pooled, nil
}

// rubin gives the mean of m estimates the variance T = Ū + (1 + 1/m)·B.
func rubin(t *termDraws, completeDF, level float64) PooledTerm {
	p := PooledTerm{Names: t.names, Draws: len(t.estimates), Within: stat.Mean(t.variances, nil)}
	p.Estimate, p.Between = stat.MeanVariance(t.estimates, nil)
	m := float64(p.Draws)
	added := (1 + 1/m) * p.Between
	p.StdError, p.RIV, p.Lambda = math.Sqrt(p.Within+added), added/p.Within, added/(p.Within+added)
	p.DF = barnardRubin(m, p.Lambda, completeDF)
	p.FMI = (p.RIV + 2/(p.DF+3)) / (p.RIV + 1)

	student := distuv.StudentsT{Sigma: 1, Nu: p.DF}
	p.Statistic = p.Estimate / p.StdError
	p.PValue = 2 * student.Survival(math.Abs(p.Statistic))
	reach := student.Quantile((1+level)/2) * p.StdError
	p.Low, p.High = p.Estimate-reach, p.Estimate+reach
	return p
}

// barnardRubin combines ν_old = (m−1)/λ² with ν_obs = ν(ν+1)/(ν+3)·(1−λ) as 1/(1/ν_old + 1/ν_obs).
func barnardRubin(m, lambda, complete float64) float64 {
	lambda = max(lambda, 1e-4) // as in mice, so that equal estimates have a finite ν_old
	old := (m - 1) / (lambda * lambda)
	if math.IsInf(complete, 1) {
		return old
	}
	observed := (complete + 1) / (complete + 3) * complete * (1 - lambda)
	return 1 / (1/old + 1/observed)
}

var pooledColumns = []string{"estimate", "std.error", "statistic", "df", "p.value", "conf.low", "conf.high", "fmi", "lambda", "riv", "ubar", "b"}

// Table lists the terms under mice's column names, in the dialect of the estimates.
func (p *Pooled) Table() *table.Table {
	t := &table.Table{Dialect: p.dialect}
	for _, name := range p.Keys {
		t.Columns = append(t.Columns, table.Column{Name: name})
	}
	for _, name := range pooledColumns {
		t.Columns = append(t.Columns, table.Column{Name: name, Type: table.Float, Canonical: withPoint})
	}
	t.Columns = append(t.Columns, table.Column{Name: "m", Type: table.Integer})
	for _, r := range p.Terms {
		row := slices.Clone(r.Names)
		for _, x := range []float64{r.Estimate, r.StdError, r.Statistic, r.DF, r.PValue, r.Low, r.High, r.FMI, r.Lambda, r.RIV, r.Within, r.Between} {
			row = append(row, withMark(strconv.FormatFloat(x, 'g', 10, 64), p.mark))
		}
		t.Rows = append(t.Rows, append(row, strconv.Itoa(r.Draws)))
	}
	return t
}
