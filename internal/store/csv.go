package store

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/impugen/impugen/internal/gz"
	"github.com/impugen/impugen/table"
)

func openCSV(_ context.Context, in *input, options Options) (reader, error) {
	text, err := gz.NewReader(in)
	if err != nil {
		return nil, err
	}
	return table.NewCSVReader(text, table.CSVOptions{Delimiter: options.Delimiter, Encoding: options.Encoding, NoHeader: options.NoHeader})
}

func createCSV(_ context.Context, name string, options Options) (Sink, error) {
	if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".tsv") {
		options.Delimiter = cmp.Or(options.Delimiter, "\t")
	}
	// Writing no columns tries the delimiter and the encoding before any work is done.
	if err := (csvWriter{CSVWriter: table.NewCSVWriter(io.Discard), options: options}).Write(&table.Table{}); err != nil {
		return nil, err
	}
	return createFile(name, options, func(out io.Writer) writer {
		text := gz.NewWriter(out, name)
		return csvWriter{table.NewCSVWriter(text), text, options}
	})
}

type csvWriter struct {
	*table.CSVWriter
	io.Closer
	options Options
}

func (w csvWriter) Write(batch *table.Table) error {
	respelled := *batch
	d := &respelled.Dialect
	d.Delimiter, d.Encoding = cmp.Or(w.options.Delimiter, d.Delimiter), cmp.Or(w.options.Encoding, d.Encoding)
	d.NoHeader = d.NoHeader || w.options.NoHeader
	return w.CSVWriter.Write(&respelled)
}

func (csvWriter) Notes() []string { return nil }
