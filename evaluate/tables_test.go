package evaluate_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// parse reads rows of cells, separated by ; and by commas. The first is the header.
func parse(text string) *table.Table {
	lines := strings.Split(text, ";")
	t := new(table.Table)
	for name := range strings.SplitSeq(lines[0], ",") {
		t.Columns = append(t.Columns, table.Column{Name: name})
	}
	for _, line := range lines[1:] {
		t.Rows = append(t.Rows, strings.Split(line, ","))
	}
	return t
}

// customers makes up rows whose columns depend on each other.
func customers(seed uint64, rows int) *table.Table {
	t, r := parse("id,age,income,plan,joined,active"), random.New(seed)
	for i := range rows {
		age := 18 + r.IntN(60)
		income := math.Exp(6 + float64(age)/30 + r.NormFloat64()/5)
		plan := []string{"basic", "plus", "pro"}[min(int(income*(0.8+0.4*r.Float64())/1800), 2)]
		joined := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).AddDate(0, 0, -20*age-r.IntN(200))
		t.Rows = append(t.Rows, []string{
			fmt.Sprintf("C%d-%05d", seed, i), strconv.Itoa(age), fmt.Sprintf("$%.2f", income), plan,
			joined.Format("02.01.2006"), strings.ToUpper(strconv.FormatBool(r.IntN(90) > age)),
		})
	}
	return t
}

// rewrite returns a copy with one column's cells changed.
func rewrite(t *table.Table, column int, change func(row int, cell string) string) *table.Table {
	t = t.Clone()
	for i, row := range t.Rows {
		row[column] = change(i, row[column])
	}
	return t
}

func shuffleColumns(t *table.Table) *table.Table {
	for j := range t.Columns {
		source, order := t, random.New(uint64(j)).Perm(len(t.Rows))
		t = rewrite(t, j, func(i int, _ string) string { return source.Rows[order[i]][j] })
	}
	return t
}

// respell writes a customers table as another tool might.
func respell(t *table.Table) *table.Table {
	t = rewrite(t, 1, func(_ int, cell string) string { return cell + ".0" })
	t = rewrite(t, 2, func(_ int, cell string) string { return cell[1:] })
	t = rewrite(t, 4, func(_ int, cell string) string { return must(time.Parse("02.01.2006", cell)).Format(time.DateOnly) })
	t = rewrite(t, 5, func(_ int, cell string) string { return cell[:1] + strings.ToLower(cell[1:]) })
	slices.Reverse(t.Columns)
	for _, row := range t.Rows {
		slices.Reverse(row)
	}
	return t
}

func between(t *testing.T, name string, got *float64, low, high float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s is nil", name)
	} else if !(*got >= low-1e-9 && *got <= high+1e-9) {
		t.Errorf("%s = %v, want %v to %v", name, *got, low, high)
	}
}

func equals(t *testing.T, name string, got *float64, want float64) {
	t.Helper()
	between(t, name, got, want, want)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}
