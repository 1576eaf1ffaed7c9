// Package privacy measures a table once, with differential privacy, and gives back a sample of what it measured.
// It is the only code that sees real rows in a private fit, so nothing that is done with the sample can leak them.
//
//	read.go    the public header, and a first pass that counts units
//	units.go   the cap on a person's rows, the row count, and a second pass that loads a sample
//	domain/    each column's kind, spelling, levels and bins
//	aim/       the marginals, from which graphical/ makes a distribution
//	ledger.go  what was spent, and what was assumed
//	distribution.go  rows from what was measured
//
// Every branch, error and result here follows from the header, the options and the answers of a [budget.Accountant].
// A test replays those answers on neighbouring tables, and checks that and each query's sensitivity.
package privacy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/privacy/aim"
	"github.com/impugen/impugen/internal/privacy/budget"
	"github.com/impugen/impugen/internal/privacy/domain"
	"github.com/impugen/impugen/internal/privacy/graphical"
	"github.com/impugen/impugen/internal/privacy/noise"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// Options are the guarantee that is asked for.
type Options struct {
	// Delta defaults to 10⁻⁶.
	Epsilon, Delta float64
	// RowsPerPerson is paid for if it is 0, and a column is declared the person.
	RowsPerPerson int
	// Progress, if set, is told what share of the budget is spent.
	Progress func(spent float64)
	// Mechanisms are for tests and audits. They default to [noise.Secure].
	Mechanisms noise.Mechanisms
}

// The limits keep σ within [noise.MaxSigma].
const (
	defaultDelta              = 1e-6
	leastEpsilon, mostEpsilon = 0.01, 1000
	leastDelta, mostDelta     = 1e-20, 0.01
	mostRowsPerPerson         = 1000
)

// A fit keeps about so many rows or cells, whichever is less.
const mostRows, mostCells = 500_000, 10_000_000

// Check reports the options that are wrong whatever the table.
func (o Options) Check() error {
	switch {
	case !(o.Epsilon >= leastEpsilon && o.Epsilon <= mostEpsilon):
		return fault.WithHint(fault.Usagef("%v must be from %v to %v", fault.Epsilon, leastEpsilon, mostEpsilon), "1 is strong protection, and 10 is weak")
	case o.Delta != 0 && !(o.Delta >= leastDelta && o.Delta <= mostDelta):
		return fault.WithHint(fault.Usagef("%v must be from %v to %v", fault.Delta, leastDelta, mostDelta), "choose it well under one divided by the number of people")
	case o.RowsPerPerson < 0 || o.RowsPerPerson > mostRowsPerPerson:
		return fault.Usagef("%v must be from 1 to %d", fault.RowsPerPerson, mostRowsPerPerson)
	}
	return nil
}

// A Release is all that was learned of a table. All of it may be published.
type Release struct {
	Ledger *Ledger
	// Rows is the noisy count of the table's rows, less those beyond a person's cap.
	Rows int

	header
	domains []*domain.Column
	model   *graphical.Model // of the domains that vary; nil if none does
}

// Measure reads a table, and spends the whole budget on it. Of the overrides it uses only what did not come from data.
func Measure(ctx context.Context, data table.Reader, overrides schema.Overrides, options Options) (*Release, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	options.Delta = cmp.Or(options.Delta, defaultDelta)
	if options.Mechanisms == nil {
		options.Mechanisms = noise.Secure()
	}
	first, err := data.Read()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), errUnreadable)
	}
	r, err := newRelease(first, overrides, options)
	if err != nil {
		return nil, err
	}
	c := new(census)
	c.spool, err = newSpool()
	if err != nil {
		return nil, err
	}
	defer c.close()
	if err := takeCensus(ctx, c, first, data, r.domains); err != nil {
		return nil, err
	}
	account := budget.New(options.Mechanisms, options.Epsilon, options.Delta, domain.Thresholds(r.domains))
	if err := r.measure(ctx, c, account, options); err != nil {
		return nil, err
	}
	r.Ledger.close(account, r.domains)
	return r, nil
}

// newRelease uses nothing of the table but its header.
func newRelease(first *table.Table, overrides schema.Overrides, options Options) (r *Release, err error) {
	r = new(Release)
	r.header, err = readHeader(first)
	if err != nil {
		return nil, err
	}
	declarations, err := overrides.Declared(r.columns)
	if err != nil {
		return nil, err
	}
	for j, declared := range declarations {
		column, err := domain.New(r.columns[j].Name, declared, overrides.Missing)
		if err != nil {
			return nil, err
		}
		r.domains = append(r.domains, column)
	}
	r.Ledger = openLedger(options, r.domains, overrides.Missing)
	if options.RowsPerPerson > 0 && r.Ledger.Person == "" {
		return nil, fault.Usagef("%v needs %v", fault.RowsPerPerson, fault.Person)
	}
	return r, nil
}

func (r *Release) measure(ctx context.Context, c *census, account *budget.Accountant, options Options) error {
	if c.people != nil && options.RowsPerPerson == 0 {
		options.RowsPerPerson = c.chooseCap(account)
	}
	account.Rows = max(options.RowsPerPerson, 1)
	rows, blank, garbled, sigma := c.count(account)
	if garbled > 5*sigma {
		return fault.WithHint(errors.New("many rows are not UTF-8 text"), "name the file's character set, as in %v, or save it as UTF-8", fault.Encoding.With("windows-1252"))
	}
	r.Rows = int(rows)
	if blank > 5*sigma {
		r.Ledger.notef("about %s rows were left out, as they are empty or have the wrong number of cells", humanize.Comma(int64(blank)))
	}
	rate := min(1, float64(min(mostRows, mostCells/len(r.columns)))/max(rows, 1))
	if err := r.checkSize(rate*rows, account, blank > 5*sigma && blank > rows); err != nil {
		return err
	}
	data, err := c.load(ctx, len(r.columns), account.Rows, rate, rand.New(options.Mechanisms))
	if err != nil {
		return err
	}
	rows, sigma = rate*rows, math.Sqrt(rate*rate*sigma*sigma+rate*(1-rate)*rows) // of the sample
	progress := func() {
		if options.Progress != nil {
			options.Progress(1 - account.Left()/account.Rho)
		}
	}
	finder := domain.Finder{Account: account, Rows: rows, Sigma: sigma, Dialect: r.dialect, Progress: progress}
	columns, err := finder.Find(ctx, r.domains, data)
	if err == nil && columns != nil {
		r.model, err = aim.Run(ctx, columns, rows, sigma, account, progress)
	}
	return err
}

// checkSize refuses a table whose noisy count is too small for the noise.
func (r *Release) checkSize(rows float64, account *budget.Accountant, mostlyBlank bool) error {
	needed := domain.RowsNeeded(r.domains, account)
	switch {
	case rows >= needed:
		return nil
	case mostlyBlank:
		return fault.WithHint(fmt.Errorf("most rows are empty, or do not have the header's %d cells", len(r.columns)),
			"a private fit guesses nothing from the rows: the first line must be the header, with a name for each column")
	}
	err := fmt.Errorf("the privacy budget is too small for this table: at ε = %v, its %d columns need about %s rows, and a noisy count gives %s",
		r.Ledger.Epsilon, len(r.columns), humanize.Comma(int64(needed)), humanize.Comma(int64(max(rows, 0))))
	if account.Rows > 1 {
		err = fmt.Errorf("%w, with at most %d for each person", err, account.Rows)
	}
	return fault.WithHint(err, "raise %v, leave columns out with %v, or declare their levels in a %v file", fault.Epsilon, fault.Ignore, fault.Schema)
}

// Width counts the columns.
func (r *Release) Width() int { return len(r.columns) }

// Invents reports whether a column's values are made up, as none could be released.
func (r *Release) Invents(column int) bool { return r.domains[column].Invents() }
