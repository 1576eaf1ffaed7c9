package store_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/store"
)

// Write a table to SQLite and query it. Another name, such as cities.parquet, would choose another format.
func Example() {
	folder, err := os.MkdirTemp("", "store")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	ctx, name := context.Background(), filepath.Join(folder, "cities.sqlite")

	sink, err := store.Create(ctx, name, store.Options{})
	if err != nil {
		panic(err)
	}
	defer sink.Abort()
	cities := &table.Table{
		Columns: []table.Column{{Name: "city"}, {Name: "districts", Type: table.Integer}},
		Rows:    [][]string{{"Lyon", "9"}, {"Oslo", "15"}},
	}
	if err := sink.Write(cities); err != nil {
		panic(err)
	}
	if err := sink.Commit(); err != nil {
		panic(err)
	}

	source, err := store.Open(ctx, name, store.Options{Query: "SELECT * FROM cities WHERE districts > 10"})
	if err != nil {
		panic(err)
	}
	defer source.Close()
	large, err := table.ReadAll(source)
	fmt.Println(large.Rows, err)
	// Output: [[Oslo 15]] <nil>
}
