package evaluate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema/numeral"
	"github.com/impugen/impugen/table"
)

// estimates is a table of estimates, grouped by term.
type estimates struct {
	Pooled
	table                             *table.Table
	draw, estimate, stdError, freedom int // columns; freedom may be -1
	keys                              []int

	draws  []string
	terms  []*termDraws
	byName map[string]*termDraws
}

// termDraws is one term's results in every draw.
type termDraws struct {
	names                []string
	rows                 map[string]int // by draw, from 1
	estimates, variances []float64
	df                   float64 // of complete data
}

func (t *termDraws) name() string { return strings.Join(t.names, " ") }

// keyColumns are those by which broom tells the rows of one fit apart.
var keyColumns = []string{"term", "y.level", "component", "contrast", "parameter", "response", "effect", "group"}

func readEstimates(t *table.Table, wantDF bool) (*estimates, error) {
	if err := (input{t, "the table of estimates"}).check(); err != nil {
		return nil, err
	}
	e := &estimates{Pooled: Pooled{dialect: t.Dialect}, table: t, freedom: -1, byName: map[string]*termDraws{}}
	if err := e.findColumns(wantDF); err != nil {
		return nil, err
	}
	if err := e.findMark(); err != nil {
		return nil, err
	}
	for i := range t.Rows {
		if err := e.add(i); err != nil {
			return nil, err
		}
	}
	return e, e.checkDraws()
}

// find ignores case and punctuation, as a database or a data frame may have made std.error into STD_ERROR.
func (e *estimates) find(name string) int {
	bare := strings.NewReplacer(".", "", "_", "", " ", "")
	j := slices.IndexFunc(e.table.Columns, func(c table.Column) bool { return c.Name == name })
	if j >= 0 {
		return j
	}
	return slices.IndexFunc(e.table.Columns, func(c table.Column) bool {
		return strings.EqualFold(bare.Replace(strings.TrimSpace(c.Name)), bare.Replace(name))
	})
}

func (e *estimates) findColumns(wantDF bool) error {
	for _, name := range []string{".imp", "term", "estimate", "std.error"} {
		if e.find(name) < 0 {
			return fault.WithHint(fmt.Errorf("there is no column %q", name),
				"give one row for each term in each draw, with the columns .imp, term, estimate and std.error")
		}
	}
	e.draw, e.estimate, e.stdError = e.find(".imp"), e.find("estimate"), e.find("std.error")
	robust := e.find("robust.se")
	if robust >= 0 {
		e.stdError, e.Notes = robust, append(e.Notes, "the standard errors are those of the column robust.se")
	}
	for _, name := range keyColumns {
		j := e.find(name)
		if j >= 0 {
			e.keys, e.Keys = append(e.keys, j), append(e.Keys, name)
		}
	}
	if wantDF {
		e.freedom = max(e.find("df.residual"), e.find("dfcom"))
		if e.freedom < 0 {
			e.Notes = append(e.Notes, fmt.Sprintf("the sample is taken to be large; for a small one, give the analysis's residual degrees of freedom with %v", fault.DF))
		}
	}
	return nil
}

// findMark chooses one decimal mark for the whole table.
func (e *estimates) findMark() error {
	var cells []string
	for i := range e.table.Rows {
		cells = append(cells, e.cell(i, e.estimate), e.cell(i, e.stdError))
	}
	evidence := numeral.Weigh(cells)
	e.mark = "."
	if evidence.Comma > evidence.Point {
		e.mark = ","
	}
	if evidence.Comma+evidence.Point == 0 && strings.Contains(evidence.Either, ",") {
		return fault.WithHint(fmt.Errorf("the comma in %q may mark decimals or thousands", evidence.Either), "write the estimates with all their digits")
	}
	return nil
}

func withMark(number, mark string) string { return strings.Replace(number, ".", cmp.Or(mark, "."), 1) }

func withPoint(number string) (string, error) { return strings.Replace(number, ",", ".", 1), nil }

func (e *estimates) cell(i, j int) string { return strings.TrimSpace(e.table.Rows[i][j]) }

// number reads a cell that must lie above a bound.
func (e *estimates) number(i, j int, above float64, what string) (float64, error) {
	spelling := numeral.Spelling{Mark: e.mark, Group: map[string]string{".": ",", ",": "."}[e.mark]}
	x, ok := spelling.Parse(e.cell(i, j))
	if ok && x > above && (x < largest || j == e.freedom) {
		return x, nil
	}
	return 0, fmt.Errorf("row %d, column %q: %.60q is not %s", i+1, e.table.Columns[j].Name, e.cell(i, j), what)
}

func (e *estimates) add(i int) error {
	draw := canonical(e.cell(i, e.draw))
	switch draw {
	case "":
		return fmt.Errorf("row %d has no .imp", i+1)
	case "0":
		note := "rows of .imp 0 are left out, as that is the table with its gaps"
		if !slices.Contains(e.Notes, note) {
			e.Notes = append(e.Notes, note)
		}
		return nil
	}
	t := e.termOf(i)
	if first, twice := t.rows[draw]; twice {
		return fault.WithHint(fmt.Errorf("rows %d and %d both give the term %.60q in draw %.20s", first, i+1, t.name(), draw), "pool one analysis at a time")
	}
	estimate, estimateErr := e.number(i, e.estimate, -largest, "a finite number")
	stdError, stdErrorErr := e.number(i, e.stdError, 1/largest, "a positive number")
	t.rows[draw], t.estimates, t.variances = i+1, append(t.estimates, estimate), append(t.variances, stdError*stdError)
	e.draws = append(e.draws, draw)
	if err := cmp.Or(estimateErr, stdErrorErr); err != nil {
		return fault.WithHint(err, "a term that some draw cannot estimate cannot be pooled; leave it out of every draw")
	}
	if e.freedom >= 0 {
		df, err := e.number(i, e.freedom, 0, "a positive number")
		if err != nil {
			return fault.WithHint(err, "give the degrees of freedom with %v", fault.DF)
		}
		t.df = min(t.df, df)
	}
	return nil
}

func (e *estimates) termOf(i int) *termDraws {
	var names []string
	for _, j := range e.keys {
		names = append(names, e.cell(i, j))
	}
	key := strings.Join(names, "\x00")
	if e.byName[key] == nil {
		e.byName[key] = &termDraws{names: names, rows: map[string]int{}, df: math.Inf(1)}
		e.terms = append(e.terms, e.byName[key])
	}
	return e.byName[key]
}

func (e *estimates) checkDraws() error {
	slices.Sort(e.draws)
	e.draws = slices.Compact(e.draws)
	if len(e.draws) < 2 {
		return fault.WithHint(errors.New("pooling needs at least 2 draws, and .imp has "+english.Plural(len(e.draws), "draw", "")),
			"run the analysis on each table that impute writes with %v", fault.Draws.With(20))
	}
	for _, t := range e.terms {
		for _, draw := range e.draws {
			if t.rows[draw] == 0 {
				return fault.WithHint(fmt.Errorf("the term %.60q is in %d of the %d draws, and not in draw %.20s", t.name(), len(t.rows), len(e.draws), draw),
					"fit the same model in every draw: fix the levels of each factor, and select no variables")
			}
		}
	}
	return nil
}
