package store

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/arrow"
	"github.com/impugen/impugen/table/postgres"
	"github.com/impugen/impugen/table/sqlite"
)

// arrowReader makes no guesses.
type arrowReader struct{ *arrow.Reader }

func (arrowReader) Notes() []string { return nil }

type arrowSink struct {
	Sink
	newWriter func(io.Writer) *arrow.Writer
}

// Check tries the columns' types.
func (s arrowSink) Check(input *table.Table) error {
	return s.newWriter(io.Discard).Write(&table.Table{Columns: input.Columns})
}

func arrowFormat(newReader func(io.ReaderAt, int64) (*arrow.Reader, error), newWriter func(io.Writer) *arrow.Writer) format {
	return format{
		seeks: true,
		open: func(_ context.Context, in *input, _ Options) (reader, error) {
			r, err := newReader(in.file, in.size)
			return arrowReader{r}, err
		},
		create: func(_ context.Context, name string, o Options) (Sink, error) {
			sink, err := createFile(name, o, func(out io.Writer) writer { return newWriter(out) })
			return arrowSink{sink, newWriter}, err
		},
	}
}

var (
	databaseReads  = []fault.Text{fault.Table, fault.Query}
	databaseWrites = []fault.Text{fault.Table, fault.OutTable, fault.Replace}
)

var sqliteFormat = format{
	database: true, reads: databaseReads, writes: databaseWrites,
	open: func(ctx context.Context, in *input, o Options) (reader, error) {
		return sqlite.Open(ctx, in.name, sqlite.ReadOptions{Table: o.Table, Query: o.Query, Literal: o.Literal})
	},
	create: func(ctx context.Context, name string, o Options) (Sink, error) {
		stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
		return sqlite.Create(ctx, name, sqlite.WriteOptions{Table: cmp.Or(o.OutTable, o.Table, stem), Replace: o.Replace, NewRows: o.NewRows, MoreColumns: o.MoreColumns})
	},
}

var postgresFormat = format{
	database: true, reads: databaseReads, writes: databaseWrites,
	open: func(ctx context.Context, in *input, o Options) (reader, error) {
		return postgres.Open(ctx, in.name, postgres.ReadOptions{Table: o.Table, Query: o.Query})
	},
	create: func(ctx context.Context, url string, o Options) (Sink, error) {
		return postgres.Create(ctx, url, postgres.WriteOptions{Table: cmp.Or(o.OutTable, o.Table), Replace: o.Replace, NewRows: o.NewRows, MoreColumns: o.MoreColumns})
	},
}
