package impugen

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// givenRows reads GenerateOptions.Given. Its fields are set by the first batch.
type givenRows struct {
	columns []table.Column
	terms   []codec.Term
	outside []bool // by source column: a value was beyond its range
	notes   []schema.Note
}

// readGiven returns an order for each row of the next batch.
func (g *generation) readGiven(ctx context.Context) ([]*order, error) {
	batch, err := readBatch(ctx, g.Given, g.given.columns)
	if err == nil && g.given.terms == nil {
		err = g.bindGiven(batch)
	}
	if err != nil {
		return nil, err
	}
	orders := g.newOrders(len(batch.Rows))
	for i, o := range orders {
		if err := g.takeGiven(o, batch.Rows[i]); err != nil {
			return nil, fmt.Errorf("row %d%w", g.started+i+1, err)
		}
	}
	return orders, nil
}

func (g *generation) bindGiven(first *table.Table) error {
	binding, err := g.model.source.Codec.Bind(first)
	if err != nil {
		return err
	}
	for j, column := range first.Columns {
		if binding.Source(j) < 0 && strings.TrimSpace(column.Name) != "" {
			g.given.notes = schema.AddNote(g.given.notes, column.Name, "given, but not in the model, so left out", "")
		}
	}
	g.given.columns, g.given.terms = first.Columns, binding.Terms()
	g.given.outside = make([]bool, len(g.given.terms))
	return nil
}

// takeGiven spells a row's cells as the source would. Its errors go on from "row 12".
func (g *generation) takeGiven(o *order, row []string) error {
	terms := g.model.terms
	o.given, o.own = make([]string, len(terms)), make([]bool, len(terms))
	for j := range terms {
		theirs, ours := &g.given.terms[j], &terms[j]
		if theirs.At < 0 || theirs.IsGap(row[theirs.At]) {
			continue
		}
		cell := row[theirs.At]
		if o.given[j], o.own[j] = cell, true; ours.Range == nil || g.guard.plan.Columns[j].Fake != nil {
			continue
		}
		value := theirs.Read(cell)
		if math.IsNaN(value) {
			return fmt.Errorf(", column %q: %.60q is not a value that the model knows, whose kind is %s", ours.Name, cell, ours.Kind)
		}
		if spelled := ours.Spell(value); ours.Read(spelled) == value || ours.Read(cell) != value {
			o.given[j] = spelled
		}
		if !ours.Range.Has(value) && !g.given.outside[j] {
			text := fmt.Sprintf("the given %.60q, read as %s, is outside the source's range, so its row is a guess", cell, strings.TrimSpace(o.given[j]))
			g.given.outside[j], g.given.notes = true, schema.AddNote(g.given.notes, ours.Name, text, "")
		}
	}
	if broken := o.aim.solver.Read(o.given, o.own).Contradicted(rule.Condition); broken != nil {
		return fmt.Errorf(": its cells do not meet %s", broken)
	}
	return nil
}
