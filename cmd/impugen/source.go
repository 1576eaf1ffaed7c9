package main

import (
	"context"

	"github.com/impugen/impugen/evaluate"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/store"
)

// openSource opens a table that will be read several times. The caller closes the input.
func (a *app) openSource(ctx context.Context, name string, options store.Options) (evaluate.Source, *input, error) {
	options.Twice = true
	in, err := a.openTable(ctx, name, options)
	if err != nil {
		return evaluate.Source{}, nil, err
	}
	started := false
	open := func() (table.Reader, error) {
		if !started {
			started = true
			return in, nil
		}
		return in, in.Rewind()
	}
	return evaluate.Source{Name: in.name, Open: open}, in, nil
}
