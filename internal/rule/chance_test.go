package rule

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/impugen/impugen/table"
)

// kinds make a cell from a standard normal value, and from a number between 0 and 1 that sets the column's scale.
var kinds = []func(z, scale float64) string{
	func(z, scale float64) string { return fmt.Sprintf("%.1f", 100*scale+15*z) },
	func(z, scale float64) string { return fmt.Sprintf("%.2f", math.Exp(5*scale+z)) },
	func(z, scale float64) string { return fmt.Sprint(int(math.Exp(3*scale + z/2))) },
	func(z, scale float64) string { return fmt.Sprint(min(max(int(3+scale+z), 1), 5)) },
	func(z, scale float64) string { return fmt.Sprint(int(300 * max(z+2*scale-1, 0))) },
	func(z, scale float64) string { return map[bool]string{false: "no", true: "yes"}[z > 2*scale-0.5] },
	func(z, scale float64) string {
		return []string{"none", "low", "fair", "high"}[min(max(int(1.5+scale+z), 0), 3)]
	},
	func(z, scale float64) string { return fmt.Sprintf("kind %c", 'a'+int(math.Abs(z)*(2+8*scale))%20) },
	func(z, scale float64) string {
		return time.Date(2020, 1, int(300*scale+200*z), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	},
}

// ruleless makes a table whose columns share a factor, with correlations of up to 0.8.
// Half of them have gaps, at random or more often where the factor is high.
func ruleless(seed uint64, rows, columns int) *table.Table {
	r := rand.New(rand.NewPCG(seed, 7))
	t := &table.Table{Rows: make([][]string, rows)}
	factor := make([]float64, rows)
	for i := range factor {
		factor[i] = r.NormFloat64()
	}
	strongest := []float64{0, 0.7, 0.9}[seed%3]
	for j := range columns {
		t.Columns = append(t.Columns, table.Column{Name: fmt.Sprint("c", j)})
		kind, scale, loading := kinds[r.IntN(len(kinds))], r.Float64(), strongest*math.Sqrt(r.Float64())
		hasGaps, gapOdds, gapSlope := r.IntN(2) == 0, -3*r.Float64(), 2*loading*float64(r.IntN(2))
		for i, shared := range factor {
			cell := kind(loading*shared+math.Sqrt(1-loading*loading)*r.NormFloat64(), scale)
			t.Rows[i] = append(t.Rows[i], unless(hasGaps && r.Float64() < 1/(1+math.Exp(-gapOdds-gapSlope*shared)), cell))
		}
	}
	return t
}

func TestManyRelatedColumnsGiveNoRules(t *testing.T) {
	if found := listed(discovered(t, ruleless(2, 1000, 300))); found != "" {
		t.Errorf("found\n%s", found)
	}
}

func TestChanceGivesNoRules(t *testing.T) {
	const tables = 200
	var wrong []string
	for seed := range uint64(tables) {
		rows := int(math.Round(30 * math.Pow(5000.0/30, float64(seed)/(tables-1))))
		if found := listed(discovered(t, ruleless(seed, rows, 4+int(seed%11)))); found != "" {
			wrong = append(wrong, fmt.Sprintf("table %d, of %d rows: %s", seed, rows, found))
		}
	}
	t.Logf("%d of %d tables have a rule: %q", len(wrong), tables, wrong)
	if len(wrong) > tables/100 {
		t.Fail()
	}
}
