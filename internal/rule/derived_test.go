package rule

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func body(r *rand.Rand) (height, weight float64) {
	return math.Round(1700+100*r.NormFloat64()) / 10, math.Round(750+120*r.NormFloat64()) / 10
}

func order(r *rand.Rand) (quantity int, price float64) {
	return 1 + r.IntN(12), float64(100+r.IntN(9000)) / 100
}

// shares add up to 100.
func shares(r *rand.Rand) (a, b, c float64) {
	a, b, c = 3*r.ExpFloat64(), r.ExpFloat64(), r.ExpFloat64()
	return 100 * a / (a + b + c), 100 * b / (a + b + c), 100 * c / (a + b + c)
}

func oneOf(k, levels int) string {
	return strings.TrimSuffix(strings.Repeat("0,", min(k, levels))+strings.Repeat("1,", min(1, max(levels-k, 0)))+strings.Repeat("0,", max(levels-k-1, 0)), ",")
}

func ageGroup(age float64) string {
	return []string{"young", "middle", "old"}[min(max(int(age-5)/30, 0), 2)]
}

func TestDerivedColumnsAreFound(t *testing.T) {
	for _, d := range []discovery{
		{"product", "total,n,price", 40, func(_ int, r *rand.Rand) string {
			n, price := order(r)
			return fmt.Sprintf("%.2f,%d,%.2f", float64(n)*price, n, price)
		}, "total == n * price"},
		{"discount", "n,price,off,total", 300, func(_ int, r *rand.Rand) string {
			n, price := order(r)
			off := 5 * r.IntN(5)
			return fmt.Sprintf("%d,%.2f,%d,%.2f", n, price, off, float64(n)*price*(1-float64(off)/100))
		}, "total == n * price * (1 - off / 100)"},
		{"a discount that a rounded count could hide", "n,price,total,off", 300, func(_ int, r *rand.Rand) string {
			n, price := order(r)
			off := 3 * r.IntN(3)
			return fmt.Sprintf("%d,%.2f,%.2f,%d", n, price, float64(n)*price*(1-float64(off)/100), off)
		}, "total == n * price * (1 - off / 100)"},
		{"power", "cm,kg,bmi", 300, func(_ int, r *rand.Rand) string {
			cm, kg := body(r)
			return fmt.Sprintf("%.1f,%.1f,%.1f", cm, kg, 1e4*kg/cm/cm)
		}, "bmi == 10000 * kg / cm ** 2"},
		{"truncated", "cm,kg,bmi", 300, func(_ int, r *rand.Rand) string {
			cm, kg := body(r)
			return fmt.Sprintf("%.1f,%.1f,%.2f", cm, kg, math.Floor(1e6*kg/cm/cm)/100)
		}, "abs(bmi - 10000 * kg / cm ** 2) <= 0.01"},
		{"inputs rounded later", "m,kg,bmi", 300, func(_ int, r *rand.Rand) string {
			cm, kg := body(r)
			return fmt.Sprintf("%.2f,%.1f,%.2f", cm/100, kg, 1e4*kg/cm/cm)
		}, "abs(bmi - kg / m ** 2) <= 0.3"},
		{"unrounded ratio with zeros", "km,hours,speed", 300, func(i int, r *rand.Rand) string {
			km, hours := float64(min(i%9, 1)*r.IntN(900)), float64(10+r.IntN(90))/10
			return fmt.Sprintf("%v,%.1f,%v", km, hours, km/hours)
		}, "speed == km / hours"},
		{"root", "cm,kg,surface", 300, func(_ int, r *rand.Rand) string {
			cm, kg := body(r)
			return fmt.Sprintf("%.1f,%.1f,%.3f", cm, kg, math.Sqrt(cm*kg/3600))
		}, "surface == (cm * kg) ** 0.5 / 60"},
		{"rate and sum", "net,tax,gross", 300, func(_ int, r *rand.Rand) string {
			net := float64(r.IntN(90000) - 9000)
			tax := math.Round(0.19 * net)
			return fmt.Sprintf("%.2f,%.2f,%.2f", net/100, tax/100, (net+tax)/100)
		}, "gross == net + tax\ntax == 0.19 * net"},
		{"other unit", "c,f", 100, func(_ int, r *rand.Rand) string {
			c := float64(r.IntN(500)-100) / 10
			return fmt.Sprintf("%.1f,%.2f", c, 1.8*c+32)
		}, "f == (9 * c + 160) / 5"},
		{"mean", "a,b,c,mean", 100, func(_ int, r *rand.Rand) string {
			a, b, c := r.IntN(50), r.IntN(50), r.IntN(50)
			return fmt.Sprintf("%d,%d,%d,%.2f", a, b, c, float64(a+b+c)/3)
		}, "mean == (a + b + c) / 3"},
		{"a rare part of a sum", "a,b,extra,total", 1000, func(i int, r *rand.Rand) string {
			a, b, extra := r.IntN(500), r.IntN(500), (1-min(i%100, 1))*(1+r.IntN(90))
			return fmt.Sprintf("%d,%d,%d,%d", a, b, extra, a+b+extra)
		}, "total == a + b + extra"},
		{"fixed total with gaps", "a,b,c", 200, func(_ int, r *rand.Rand) string {
			a, b, _ := shares(r)
			a, b = math.Floor(a), math.Floor(b)
			return fmt.Sprintf("%s,%s,%v", unless(r.IntN(3) == 0, fmt.Sprint(a)), unless(r.IntN(3) == 0, fmt.Sprint(b)), 100-a-b)
		}, "a + b + c == 100"},
		{"rounded shares", "a,b,c", 200, func(_ int, r *rand.Rand) string {
			a, b, c := shares(r)
			return fmt.Sprintf("%.1f,%.1f,%.1f", a, b, c)
		}, "abs(a + b + c - 100) <= 0.1"},
		{"two one-hot sets", "a,b,c,x,y,z", 300, func(_ int, r *rand.Rand) string {
			return oneOf(r.IntN(3), 3) + "," + oneOf(r.IntN(4), 3)
		}, "a + b + c == 1\nx + y + z <= 1"},
		{"bands", "age,group", 2000, func(_ int, r *rand.Rand) string {
			age := float64(180+r.IntN(700)) / 10
			return fmt.Sprintf("%.1f,%s", age, ageGroup(age))
		}, `group == band(age, "young", 35, "middle", 65, "old")`},
		{"a band at both ends", "level,flag", 600, func(_ int, r *rand.Rand) string {
			level := 20 + r.IntN(45)
			return fmt.Sprintf("%d,%s", level, []string{"odd", "fine", "odd"}[(level-20)/15])
		}, `flag == band(level, "odd", 35, "fine", 50, "odd")`},
		{"a due date", "sent,terms,due", 200, func(i int, r *rand.Rand) string {
			sent, terms := time.Date(2024, 1, 1+r.IntN(300), 0, 0, 0, 0, time.UTC), []int{14, 30}[i%2]
			return fmt.Sprintf("%s,%d,%s", sent.Format(time.DateOnly), terms, sent.AddDate(0, 0, terms).Format(time.DateOnly))
		}, "due == sent + days(terms)"},
		{"a break for lunch", "slot,room", 300, func(i int, r *rand.Rand) string {
			return fmt.Sprintf("%s:%s,%d", pick(r, "10", "11", "14", "15"), pick(r, "00", "20", "40"), i%5)
		}, `slot < "12:00" or slot >= "14:00"`},
		{"a ratio is share enough", "won,games,rate", 300, func(_ int, r *rand.Rand) string {
			games := 5 + r.IntN(90)
			won := r.IntN(games)
			return fmt.Sprintf("%d,%d,%.5f", won, games, float64(won)/float64(games))
		}, "rate == won / games"},
		{"clusters are no bands", "x,kind", 200, func(i int, r *rand.Rand) string {
			return fmt.Sprintf("%.2f,%c", 7*float64(i%2)+r.NormFloat64(), 'a'+i%2)
		}, "range_by(x, kind)"},
	} {
		d.run(t)
	}
}

func TestARuleWithAFewTypingErrorsIsOffered(t *testing.T) {
	for _, d := range []discovery{
		{"product", "n,price,total", 200, func(i int, r *rand.Rand) string {
			n, price := order(r)
			return fmt.Sprintf("%d,%.2f,%.2f", n, price, float64(n)*price*[]float64{10, 1}[min(i%70, 1)])
		}, "offered: total == n * price"},
		{"long sum", "a,b,c,d,total", 200, func(i int, r *rand.Rand) string {
			a, b, c, d := r.IntN(90), r.IntN(90), r.IntN(90), r.IntN(90)
			return fmt.Sprintf("%d,%d,%d,%d,%d", a, b, c, d, a+b+c+d+[]int{90, 0}[min(i%70, 1)])
		}, "offered: total == a + b + c + d"},
		{"bands", "age,group", 400, func(i int, r *rand.Rand) string {
			age := float64(18 + r.IntN(70))
			return fmt.Sprintf("%v,%s", age, ageGroup([]float64{105 - age, age}[min(i%100, 1)]))
		}, `offered: group == band(age, "young", 35, "middle", 65, "old")`},
		{"mapping", "town,county", 300, func(i int, _ *rand.Rand) string {
			return fmt.Sprintf("town %c,county %c", 'a'+i%8, 'a'+(i%8/2+1-min(i%101, 1))%4)
		}, "offered: together(town, county)"},
		{"ordering", "start,end", 300, func(i int, r *rand.Rand) string {
			start := 1950 + r.IntN(50)
			return fmt.Sprintf("%d,%d", start, start+r.IntN(15)-[]int{40, 0}[min(i%101, 1)])
		}, "offered: start <= end"},
		{"zero", "smoker,cigarettes", 300, func(i int, r *rand.Rand) string {
			return fmt.Sprintf("%s,%d", []string{"no", "yes"}[i%2], max(i%2, 1-min(i%100, 1))*(1+r.IntN(40)))
		}, `offered: if smoker == "no" then cigarettes == 0 else cigarettes != 0`},
		{"one in thousands is kept", "n,price,total", 2000, func(i int, r *rand.Rand) string {
			n, price := order(r)
			return fmt.Sprintf("%d,%.2f,%.2f", n, price, float64(n)*price*[]float64{10, 1}[min(i%700, 1)])
		}, "total == n * price"},
	} {
		d.run(t)
	}
}

func TestARatioOfLargeNumbersHasLittleSlack(t *testing.T) {
	ratio := comparison{left: variable{column: 0}, right: operation{"/", variable{column: 1}, variable{column: 2}}, equal: true, noise: 3e-7, columns: []int{0, 1, 2}}
	for x, want := range map[float64]truth{0.7500001: yes, 0.7501: no} {
		if got := ratio.evaluate([]value{exactly(x), exactly(3e6), exactly(4e6)}).most; got != want {
			t.Errorf("%v == 3e6 / 4e6 is %v", x, got)
		}
	}
}
