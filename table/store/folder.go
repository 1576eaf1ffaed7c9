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
	open: func(_ context.Context, in *input, _ Options) (reader, error) {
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
