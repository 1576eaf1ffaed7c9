package store

import (
	"context"
	"errors"
	"os"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/arrow"
)

// folderFormat is a table in several Parquet files, as Spark writes one.
var folderFormat = format{
	database: true,
	open: func(_ context.Context, in *input, o Options) (reader, error) {
		if o.Literal {
			return nil, fault.WithHint(errors.New("a private fit cannot read a folder, whose columns depend on which files it has"), "write the table as one file")
		}
		r, err := arrow.NewParquetFolderReader(in.name)
		return arrowReader{r}, err
	},
	create: func(context.Context, string, Options) (Sink, error) {
		return nil, fault.WithHint(errors.New("it is a folder"), "name a file to write, such as table.parquet")
	},
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir() && !isStandard(name)
}
