package numeral

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// Each style is learned from its cells, reads the first as value, and writes 1234567.891 and -0.5.
var styles = []struct {
	cells, mark     string
	value           float64
	large, negative string
}{
	{"9.50|12.25|1000000.00", ".", 9.5, "1234567.89", "-0.50"},
	{"9.5|12.25|1000000.01|7", ".", 9.5, "1234567.89", "-0.5"},
	{"3.0|1000000.25", ".", 3, "1234567.89", "-0.5"},
	{"12|1000000", ".", 12, "1234568", "0"},
	{"1.234,50|1.000.000,01", ",", 1234.5, "1.234.567,89", "-0,50"},
	{"1 234,5|1 000 000,1", ",", 1234.5, "1 234 567,9", "-0,5"},
	{"1\u202f234,5\u00a0€|1\u202f000\u202f000,1\u00a0€", ",", 1234.5, "1\u202f234\u202f567,9\u00a0€", "-0,5\u00a0€"},
	{"CHF 1'234.50|CHF 1'000'000.01", ".", 1234.5, "CHF 1'234'567.89", "-CHF 0.50"},
	{"₹12,34,567.5|₹950.1", ".", 1234567.5, "₹12,34,567.9", "-₹0.5"},
	{"($1,200.00)|$1,000,000.01", ".", -1200, "$1,234,567.89", "($0.50)"},
	{"$-3.10|$1000000.01", ".", -3.1, "$1234567.89", "$-0.50"},
	{"3.10-|1000000.01", ".", -3.1, "1234567.89", "0.50-"},
	{"−3.1|1000000.1", ".", -3.1, "1234567.9", "−0.5"},
	{"+3.1|+1000000.1|-2.5", ".", 3.1, "+1234567.9", "-0.5"},
	{"2000.5|$1,000,000.1|3000.5", ".", 2000.5, "1234567.9", "-0.5"},
	{"7.5%|1000000.1%", ".", 7.5, "1234567.9%", "-0.5%"},
	{"70.5 kg|1000000.1 kg", ".", 70.5, "1234567.9 kg", "-0.5 kg"},
	{".25|1000000.75", ".", 0.25, "1234567.89", "-.50"},
	{"1.20E+03|5.50E-02", ".", 1200, "1.23E+06", "-5.00E-01"},
	{"1e-05|0.25|1000000.5", ".", 1e-5, "1234567.9", "-0.5"},
	{"0.001234|12.34|1234", ".", 0.001234, "1234568", "-0.5"},
	{"0.30000000000000004|1000000.1", ".", 0.30000000000000004, "1234567.9", "-0.5"},
	{"0.10000000149011612|1000000.5", ".", 0.10000000149011612, "1234567.875", "-0.5"},
}

func TestStylesAreReadAndFollowed(t *testing.T) {
	for _, test := range styles {
		cells := strings.Split(test.cells, "|")
		style := Learn(cells, test.mark)
		if x, ok := style.Parse(cells[0]); !ok || x != test.value {
			t.Errorf("%s: read %v, %v", test.cells, x, ok)
		}
		if large, negative := style.Format(1234567.891), style.Format(-0.5); large != test.large || negative != test.negative {
			t.Errorf("%s: wrote %s and %s, want %s and %s", test.cells, large, negative, test.large, test.negative)
		}
		if got := style.FormatExact(test.value); got != cells[0] {
			t.Errorf("%s: wrote the first as %s", test.cells, got)
		}
	}
}

func TestWhatIsWrittenIsReadAndRoundingIsMonotone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, test := range styles {
		style := Learn(strings.Split(test.cells, "|"), test.mark)
		previous := math.Inf(-1)
		for x := -2e6; x < 2e6; x += (math.Abs(x) + 1e-3) * random.Float64() / 4 {
			text := style.Format(x)
			read, ok := style.Parse(text)
			if !ok || read < previous || style.Format(read) != text {
				t.Fatalf("%s: %v became %s and then %v, after %v", test.cells, x, text, read, previous)
			}
			previous = read
		}
	}
}

func TestOtherTextIsNotANumber(t *testing.T) {
	for _, cell := range []string{
		"", "-", ".", "12,5O", "1,23", "1,2345", "0,123", "1.2.3", "C85", "2024-01-02", "12:30", "0x1F", "1_000", "NaN", "1e", "--1", "$5", "1 2", "1/2",
	} {
		if x, ok := Plain.Parse(cell); ok {
			t.Errorf("%q was read as %v", cell, x)
		}
	}
}

func TestCanonicalKeepsEveryDigit(t *testing.T) {
	for cell, want := range map[string]string{
		"9,007,199,254,740,993": "9007199254740993", "3.0": "3", "-0": "0", "1e3": "1000", "1.10": "1.1", "-inf": "-Inf", "1e308": "1e+308", "１２．５": "12.5",
	} {
		if got, ok := Plain.Canonical(cell); !ok || got != want {
			t.Errorf("%s: got %s, want %s", cell, got, want)
		}
	}
}

func TestMagnitudeIsExactAtPowersOfTen(t *testing.T) {
	for power := -22; power <= 22; power++ {
		x, _ := strconv.ParseFloat("1e"+strconv.Itoa(power), 64)
		if at, below := magnitude(x), magnitude(math.Nextafter(x, 0)); at != power || below != power-1 {
			t.Errorf("1e%d: got %d, and %d just below", power, at, below)
		}
	}
}

func FuzzLearnedStyleReadsWhatItWrites(f *testing.F) {
	for _, test := range styles {
		f.Add(test.cells, test.mark == ",")
	}
	f.Add(".0|CHF0", false)
	f.Add("(00.)", false)
	f.Fuzz(func(t *testing.T, text string, comma bool) {
		cells := strings.Split(text, "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		style := Learn(cells, map[bool]string{false: ".", true: ","}[comma])
		if err := style.Validate(); err != nil {
			t.Fatal(err)
		}
		for _, cell := range cells {
			x, ok := style.Parse(cell)
			if !ok || math.IsInf(x, 0) {
				continue
			}
			if back, ok := style.Parse(style.FormatExact(x)); !ok || math.Abs(back-x) > 1e-300 {
				t.Fatalf("%q is %v, written %q, read %v", cell, x, style.FormatExact(x), back)
			}
		}
	})
}
