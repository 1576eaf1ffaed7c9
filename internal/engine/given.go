package engine

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// givenRows turns the user's partial rows into requests.
type givenRows struct {
	model *Model
	plan  *protect.Plan

	// The first batch sets these.
	columns []table.Column
	terms   []codec.Term
	outside []bool // by source column: a value was beyond its range
	notes   []schema.Note
}

func (g *givenRows) read(ctx context.Context, src table.Reader) (*table.Table, error) {
	batch, err := readBatch(ctx, src, g.columns)
	if err != nil || g.terms != nil {
		return batch, err
	}
	binding, err := g.model.source.Codec.Bind(batch)
	if err != nil {
		return nil, err
	}
	for j, column := range batch.Columns {
		if binding.Source(j) < 0 && strings.TrimSpace(column.Name) != "" {
			g.notes = schema.AddNote(g.notes, column.Name, "given, but not in the model, so left out", "")
		}
	}
	g.columns = batch.Columns
	g.terms = binding.Terms()
	g.outside = make([]bool, len(g.terms))
	return batch, nil
}

// has reports whether the user's rows have a source column.
func (g *givenRows) has(column int) bool { return g.terms != nil && g.terms[column].At >= 0 }

// take gives each request its row of a batch, before which there were so many.
func (g *givenRows) take(batch *table.Table, requests []*request, before int) error {
	for i, r := range requests {
		r.given = make([]string, len(g.terms))
		r.own = make([]bool, len(g.terms))
		for j := range g.terms {
			if !g.has(j) || g.terms[j].IsGap(batch.Rows[i][g.terms[j].At]) {
				continue
			}
			cell, err := g.respell(j, batch.Rows[i][g.terms[j].At])
			if err != nil {
				return fmt.Errorf("row %d, column %q: %w", before+i+1, g.terms[j].Name, err)
			}
			r.given[j], r.own[j] = cell, true
		}
		broken := r.target.solver.Read(r.given, r.own).Contradicted(rule.Condition)
		if broken != nil {
			return fmt.Errorf("row %d: its cells do not meet %s", before+i+1, broken)
		}
	}
	return nil
}

// respell writes a given cell as the source would, unless that would change its value.
func (g *givenRows) respell(column int, cell string) (string, error) {
	t := &g.model.terms[column]
	if t.Range == nil || g.plan.Columns[column].Fake != nil {
		return cell, nil
	}
	value := g.terms[column].Read(cell)
	if math.IsNaN(value) {
		return "", fmt.Errorf("%.60q is not a value that the model knows, whose kind is %s", cell, t.Kind)
	}
	spelled := t.Spell(value)
	if t.Read(spelled) != value && t.Read(cell) == value {
		spelled = cell
	}
	if !t.Range.Has(value) && !g.outside[column] {
		g.outside[column] = true
		text := fmt.Sprintf("the given %.60q, read as %s, is outside the source's range, so its row is a guess", cell, strings.TrimSpace(spelled))
		g.notes = schema.AddNote(g.notes, t.Name, text, "")
	}
	return spelled, nil
}
