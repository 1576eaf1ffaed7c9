package impugen_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/table"
)

// With rows as the unit, a name with many rows passes the threshold. The ordinary protection must then catch it.
func TestAPrivateFitFakesANameWithManyRows(t *testing.T) {
	heavy := []string{"Harriet Okonkwo", "Tobias Lindqvist", "Marisol Quintero", "Dmitri Vasquez", "Ingrid Abernathy", "Callum Featherstone"}
	data := &table.Table{Columns: []table.Column{{Name: "customer"}, {Name: "by"}, {Name: "size", Categorical: true, Levels: []string{"s", "l", "unheard-of"}}}}
	for i := range 2400 {
		mostlyRare := heavy[0]
		if i%2 == 0 {
			mostlyRare = fmt.Sprint("Visitor ", i)
		}
		data.Rows = append(data.Rows, []string{heavy[i%len(heavy)], mostlyRare, []string{"s", "l"}[i%7%2]})
	}
	model, err := impugen.Fit(t.Context(), data.Reader(), impugen.FitOptions{Epsilon: 10, Steps: 3})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if _, err := model.Generate(t.Context(), table.NewCSVWriter(&out), impugen.GenerateOptions{Rows: 500}); err != nil {
		t.Fatal(err)
	}
	if err := model.Write(&out); err != nil {
		t.Fatal(err)
	}
	for _, secret := range append(slices.Clone(heavy), "unheard-of") {
		if strings.Contains(out.String(), secret) {
			t.Errorf("%q is in the rows or the model", secret)
		}
	}
	tuned, err := model.WithReplicas(t.Context(), repeated(data, 4).Reader(), impugen.ImputeOptions{Draws: 2})
	if err != nil {
		t.Fatal(err)
	}
	if model.Describe().Privacy == nil || tuned.Describe().Privacy != nil {
		t.Error("the model must have a ledger, and lose it once it is tuned on real rows")
	}
}

func repeated(data *table.Table, times int) *table.Table {
	return &table.Table{Columns: data.Columns, Rows: slices.Repeat(data.Rows, times)}
}

func TestADatabaseIsRefusedBeforeItIsRead(t *testing.T) {
	_, err := impugen.FitDatabase(t.Context(), nil, impugen.DatabaseOptions{Fit: impugen.FitOptions{Epsilon: 1}})
	if err == nil || !strings.Contains(err.Error(), "only to one table") {
		t.Errorf("got %v", err)
	}
}
