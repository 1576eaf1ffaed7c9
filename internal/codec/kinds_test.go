package codec

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/impugen/impugen/table"
)

func pick(r *rand.Rand, cells ...string) string { return cells[r.IntN(len(cells))] }

func someTime(r *rand.Rand) time.Time {
	return time.Unix(r.Int64N(4e9)-1e9, r.Int64N(1e9)).UTC()
}

// seasonal gives t summer time from April to September.
func seasonal(t time.Time) time.Time {
	return t.In(time.FixedZone("", map[bool]int{false: 3600, true: 7200}[t.Month() >= 4 && t.Month() <= 9]))
}

var everyKind = map[string]func(r *rand.Rand) string{
	"integer":     func(r *rand.Rand) string { return fmt.Sprint(r.IntN(2000) - 1000) },
	"fixed":       func(r *rand.Rand) string { return fmt.Sprintf("%.2f", 100*r.Float64()) },
	"trimmed":     func(r *rand.Rand) string { return fmt.Sprint(float64(r.IntN(1e5)) / 1000) },
	"full":        func(r *rand.Rand) string { return fmt.Sprint(r.NormFloat64() * math.Pow10(r.IntN(8)-7)) },
	"single":      func(r *rand.Rand) string { return fmt.Sprint(float64(1 + r.Float32())) },
	"significant": func(r *rand.Rand) string { return fmt.Sprintf("%.4g", math.Exp(9*r.Float64())) },
	"scientific":  func(r *rand.Rand) string { return fmt.Sprintf("%.3E", math.Exp(99*r.NormFloat64())) },
	"euros": func(r *rand.Rand) string {
		return fmt.Sprintf("%d.%03d,%02d €", 1+r.IntN(99), r.IntN(1000), r.IntN(100))
	},
	"accounts": func(r *rand.Rand) string {
		return fmt.Sprintf(pick(r, "$%d.%02d", "($%d.%02d)"), 1+r.IntN(99), r.IntN(100))
	},
	"percent":  func(r *rand.Rand) string { return fmt.Sprintf("%.1f%%", 100*r.Float64()) },
	"spaced":   func(r *rand.Rand) string { return fmt.Sprint(" ", r.IntN(50)) },
	"huge":     func(r *rand.Rand) string { return fmt.Sprint(9007199254740993 + r.Int64N(50)) },
	"boolean":  func(r *rand.Rand) string { return pick(r, "TRUE", "FALSE") },
	"category": func(r *rand.Rand) string { return pick(r, "WD ", "New", "None", "São Paulo") },
	"padded":   func(r *rand.Rand) string { return pick(r, "00417", "08820", "10115") },
	"constant": func(*rand.Rand) string { return "5" },
	"date":     func(r *rand.Rand) string { return someTime(r).Format("02/01/2006") },
	"compact":  func(r *rand.Rand) string { return someTime(r).Format("20060102") },
	"month":    func(r *rand.Rand) string { return someTime(r).Format("Jan 2006") },
	"month end": func(r *rand.Rand) string {
		return time.Date(2000, time.Month(r.IntN(99)), 0, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	},
	"time":    func(r *rand.Rand) string { return someTime(r).Format("3:04 PM") },
	"precise": func(r *rand.Rand) string { return someTime(r).Format("2006-01-02 15:04:05.000000") },
	"zoned":   func(r *rand.Rand) string { return seasonal(someTime(r)).Format(time.RFC3339) },
}

func sampleOf(name string, seed uint64, rows int) *table.Table {
	r := rand.New(rand.NewPCG(seed, 0))
	return build(name, rows, func(int) string { return everyKind[name](r) })
}

func TestDecodingInvertsEncoding(t *testing.T) {
	for name := range everyKind {
		for seed := range uint64(5) {
			sample := sampleOf(name, seed, 150)
			c, cells := fit(t, sample, "")
			for i, row := range generate(c, cells, len(sample.Rows), false) {
				if row[0] != sample.Rows[i][0] {
					t.Fatalf("%s, seed %d: %q came back as %q", name, seed, sample.Rows[i][0], row[0])
				}
			}
		}
	}
}

func TestAnyValueDecodesToAValidCellInRange(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for name := range everyKind {
		c, cells := fit(t, sampleOf(name, 9, 60), "")
		if cells.Width == 0 {
			continue
		}
		low, high := math.Inf(1), math.Inf(-1)
		for _, x := range cells.Values {
			low, high = min(low, x), max(high, x)
		}
		values := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Nextafter(low, high), math.Nextafter(high, low)}
		for range 200 {
			values = append(values, low+(high-low)*(1.2*r.Float64()-0.1))
		}
		coder, column := c.data.Fields[0].coder, c.Generator(0, false).Columns()[0]
		for _, value := range values {
			text := coder.decode(value, choice{})
			x, ok := coder.encode(trim(text))
			if _, err := column.Canonical(text); err != nil || !ok || x < low || x > high || coder.decode(x, choice{}) != text {
				t.Fatalf("%s: %v became %q, which is %v, in [%v, %v]; %v", name, value, text, x, low, high, err)
			}
		}
	}
}

func TestNewValuesKeepTheColumnsGrid(t *testing.T) {
	for _, test := range []struct {
		cell  func(i int) string
		value float64
		want  string
	}{
		{func(i int) string { return fmt.Sprint(3000 + 25*i) }, 3111, "3100"},
		{func(i int) string { return fmt.Sprint(10 * (i % 4)) }, 13.2, "13"},
		{func(i int) string { return fmt.Sprint(max(0.42, float64(i))) }, 28.37, "28"},
		{func(i int) string { return fmt.Sprint(min(100*i, 19201)) }, 1234, "1200"},
		{func(i int) string { return fmt.Sprint(min(100*i, 19201)) }, 19201, "19201"},
		{func(i int) string { return fmt.Sprint(0.1 * float64(i)) }, 1.234, "1.2"},
		{func(i int) string { return fmt.Sprintf("%.*f", []int{3, 3, 13}[i%3], float64(i)/7) }, 12.3456789, "12.346"},
		{func(i int) string { return fmt.Sprintf("%.*f", []int{3, 13, 13}[i%3], float64(i)/7) }, 12.3456789, "12.3456789"},
		{func(i int) string { return fmt.Sprintf("%.*f", []int{0, 0, 2}[i%3], float64(i)*7.13) }, 123.456, "123.46"},
		{func(i int) string { return time.Date(2024, 1, 1+7*i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }, 1.3, "2024-01-08"},
		{func(i int) string { return []string{"2024-01-31", "2024-02-29", "2024-04-30"}[i%3] }, 2, "2024-03-31"},
		{func(i int) string { return []string{"20240228", "20240301"}[i%2] }, 1, "20240229"},
		{func(i int) string { return []string{"10:00:00", "12:30:00"}[i%2] }, 61, "11:01:00"},
		{func(i int) string { return []string{"2024-03-31T01:30:00+01:00", "2024-03-31T05:30:00+02:00"}[i%2] }, 0.2, "2024-03-31T01:30:00+01:00"},
	} {
		c, _ := fit(t, build("a", 200, test.cell), "")
		if got := c.Label(0, test.value); got != test.want {
			t.Errorf("%s, %s...: %v became %s, want %s", test.cell(0), test.cell(1), test.value, got, test.want)
		}
	}
}

func TestInfinitiesAndValuesOutOfBoundsAreNotLearned(t *testing.T) {
	sample := rowsOf("x|day", "1.5|2024-01-01", "Inf|2024-01-05", "1e308|2024-01-09", "2.5|2024-03-01", "-7.5|2024-01-02")
	c, cells := fit(t, sample, "columns: {x: {min: 0}, day: {max: 2024-02-01}}")
	if got := fmt.Sprint(cells.Values); got != "[1.5 0 NaN 4 NaN 8 2.5 NaN NaN 1]" || len(c.Schema().Notes) != 2 {
		t.Errorf("cells %s, notes %v", got, c.Schema().Notes)
	}
	if got, _ := impute(c, rowsOf("x|day", "Inf|", "|2024-03-01"), 99); got != "Inf|2024-01-09 / 2.5|2024-03-01" {
		t.Errorf("got %s", got)
	}
}

func TestOrderedLevelsFollowTheDeclaration(t *testing.T) {
	c, cells := fit(t, rowsOf("size", "high", "low ", "high", "low", "mid"), "columns: {size: {levels: [low, unused, mid, high]}}")
	if column := c.Columns()[0]; !column.Ordered || column.Levels != 3 || fmt.Sprint(cells.Values) != "[2 0 2 0 1]" {
		t.Errorf("%+v, %v", column, cells.Values)
	}
}

func TestALongTailIsPooledAndDrawnByFrequency(t *testing.T) {
	sample := build("item", 150000, func(i int) string {
		if i%3 == 0 {
			return "common " + strconv.Itoa(i/3%300)
		}
		return "rare " + strconv.Itoa(i/3)
	})
	c, cells := fit(t, sample, "")
	if size := len(must(json.Marshal(c))); c.Columns()[0].Levels != maxLevels || size > 1<<20 {
		t.Fatalf("%+v in %d bytes", c.Columns(), size)
	}
	common := 0
	counts := countColumn(generate(c, cells, 30000, false), 0)
	for level, n := range counts {
		if strings.HasPrefix(level, "common") {
			common += n
		}
	}
	// Of the pooled rows, 45 × 166 of 107,470 are common; 20,000 + 1,500 rows draw from the pool.
	if common < 9700 || common > 10300 || len(counts) < 15000 {
		t.Errorf("%d common rows, %d levels", common, len(counts))
	}
	if got, _ := impute(c, rowsOf("item", ""), maxLevels-1); !strings.HasPrefix(got, "common") {
		t.Errorf("a point fill from the pool is %s", got)
	}
}

func TestIdentifiersAreFreshUniqueAndInShape(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for shape, cell := range map[string]func(i int) string{
		`7\d{4}`:            func(i int) string { return fmt.Sprint(70001 + i) },
		`INV-\d{5}`:         func(i int) string { return fmt.Sprintf("INV-%05d", i) },
		`90071992\d{8}`:     func(i int) string { return fmt.Sprint(9007199254740993 + i) },
		`[1-9]\d{8}`:        func(int) string { return fmt.Sprint(1e8 + r.IntN(9e8)) },
		`\d{4}-[A-Z]{3}`:    func(i int) string { return fmt.Sprintf("%04d-%c%c%c", 31*i, 'A'+i%26, 'A'+r.IntN(26), 'A'+r.IntN(26)) },
		`us[a-z]\d[a-z]\d*`: func(i int) string { return fmt.Sprintf("us%c%d%c", 'k'+i%3, i/3%10, 'p'+i/30) },
		`[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}`: func(int) string {
			return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", r.Uint32(), r.IntN(1<<16), r.IntN(1<<12), r.IntN(1<<12), r.Int64N(1<<48))
		},
	} {
		sample := build("id", 300, cell)
		c, cells := fit(t, sample, "")
		real, pattern := countColumn(sample.Rows, 0), regexp.MustCompile("^"+shape+"$")
		rows := generate(c, cells, 5000, false)
		for id, n := range countColumn(rows, 0) {
			if n > 1 || real[id] > 0 || !pattern.MatchString(id) {
				t.Fatalf("%s: %s occurs %d times, and %d in the source", shape, id, n, real[id])
			}
		}
		if later := c.Generator(1, false).Decode(nil, nil, 0, 4321); cells.Width != 0 || later[0] != rows[4321][0] {
			t.Errorf("%s: %d cells; row 4321 is %s alone and %s in a block", shape, cells.Width, later[0], rows[4321][0])
		}
	}
}
