package impugen_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// Fit a model on a table in memory, and fill that table's gaps.
func Example() {
	ctx := context.Background()
	animals := &table.Table{Columns: []table.Column{{Name: "animal"}, {Name: "legs"}}}
	for range 30 {
		animals.Rows = append(animals.Rows, []string{"hen", "2"}, []string{"cow", "4"})
	}
	animals.Rows = append(animals.Rows, []string{"hen", ""}, []string{"", "4"})

	model, err := impugen.Fit(ctx, animals.Reader(), impugen.FitOptions{Steps: 60})
	if err != nil {
		log.Fatal(err)
	}
	var filled table.Table
	if _, err := model.Impute(ctx, &filled, animals.Reader(), impugen.ImputeOptions{}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(filled.Rows[60:])
	// Output: [[hen 2] [cow 4]]
}

// Stream a CSV file through a saved model. Memory does not grow with the file.
func ExampleModel_Impute() {
	model, err := impugen.Load("testdata/format-1/levels.impugen")
	if err != nil {
		log.Fatal(err)
	}
	file := strings.NewReader("animal,legs\nant,\n\"cow\",NA\n")
	src, err := table.NewCSVReader(file, table.CSVOptions{})
	if err != nil {
		log.Fatal(err)
	}
	summary, err := model.Impute(context.Background(), table.NewCSVWriter(os.Stdout), src, impugen.ImputeOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Columns[1].Filled, "filled")
	// Output:
	// animal,legs
	// ant,6
	// "cow",4
	// 2 filled
}

// Two calls with offsets give the rows that one call would.
func ExampleModel_Generate() {
	model, err := impugen.Load("testdata/format-1/levels.impugen")
	if err != nil {
		log.Fatal(err)
	}
	generate := func(dst *table.Table, offset, rows int) {
		options := impugen.GenerateOptions{Seed: 7, Offset: offset, Rows: rows}
		if _, err := model.Generate(context.Background(), dst, options); err != nil {
			log.Fatal(err)
		}
	}
	var whole, parts table.Table
	generate(&whole, 0, 100)
	generate(&parts, 0, 30)
	generate(&parts, 30, 70)
	fmt.Println(len(parts.Rows), reflect.DeepEqual(parts.Rows, whole.Rows))
	// Output: 100 true
}

func ExampleInspect() {
	data := &table.Table{
		Columns: []table.Column{{Name: "price"}, {Name: "sold"}},
		Rows:    [][]string{{"$9.50", "2024-03-30"}, {"", "2024-03-31"}, {"$12.25", "2024-04-02"}},
	}
	description, err := impugen.Inspect(context.Background(), data.Reader(), impugen.InspectOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, column := range description.Columns {
		fmt.Println(column.Name, column.Kind, column.Gaps)
	}
	// Output:
	// price number 1
	// sold date 0
}

// Read a table's columns as a schema file declares them.
func ExampleColumnOptions_LoadSchema() {
	var columns impugen.ColumnOptions
	if err := columns.LoadSchema("testdata/format-1/kinds.yaml"); err != nil {
		log.Fatal(err)
	}
	data, err := table.ReadCSVFile("testdata/format-1/kinds.csv")
	if err != nil {
		log.Fatal(err)
	}
	description, err := impugen.Inspect(context.Background(), data.Reader(), impugen.InspectOptions{Columns: columns})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(description.Columns[5].Name, description.Columns[5].Kind)
	// Output: size ordered
}

// Have the options of an imputation checked before a long fit.
func ExampleFit_checkFirst() {
	data := &table.Table{
		Columns: []table.Column{{Name: "income"}, {Name: "city"}},
		Rows:    [][]string{{"1200", "Lyon"}, {"", "Oslo"}, {"900", "Lyon"}},
	}
	filling := impugen.ImputeOptions{Shift: map[string]float64{"Income": -100}}
	_, err := impugen.Fit(context.Background(), data.Reader(), impugen.FitOptions{Effort: "best", Impute: &filling})
	fmt.Println(err)
	fmt.Println(impugen.Hint(err))
	// Output:
	// no column is named "Income"
	// did you mean "income"?
}
