package impugen

import (
	"context"
	"fmt"
	"math"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// givenRows reads GenerateOptions.Given. Its fields are set by the first batch.
type givenRows struct {
	columns []table.Column
	binding *codec.Binding
	terms   []codec.Term
}

// readGiven returns an order for each row of the next batch.
func (g *generation) readGiven(ctx context.Context) ([]*order, error) {
	batch, err := readBatch(ctx, g.Given, g.given.columns)
	if err == nil && g.given.binding == nil {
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
		if binding.Source(j) < 0 {
			return fault.WithHint(fmt.Errorf("column %q is not in the model", column.Name), "a given table may only have columns of the source")
		}
	}
	g.given = givenRows{first.Columns, binding, binding.Terms()}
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
		if o.given[j], o.own[j] = cell, true; ours.Range == nil {
			continue
		}
		if value := theirs.Read(cell); math.IsNaN(value) {
			return fmt.Errorf(", column %q: %.60q is not a value that the model knows, whose kind is %s", ours.Name, cell, ours.Kind)
		} else if ours.Read(cell) != value {
			o.given[j] = ours.Spell(value)
		}
	}
	if broken := o.aim.solver.Read(o.given, o.own).Contradicted(rule.Condition); broken != nil {
		return fmt.Errorf(": its cells do not meet %s", broken)
	}
	return nil
}
