package regress

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/fault"
)

var columns = []string{"y", "a", "b", "c", "body mass", "x`1", "größe.2"}

func parse(text string) (string, error) {
	find := func(name string) (int, error) {
		if !slices.Contains(columns, name) {
			return 0, fault.Usagef("no column %s", name)
		}
		return slices.Index(columns, name), nil
	}
	f, err := Parse(text, find, []int{0, 1, 2, 3})
	var terms []string
	for _, term := range f.Terms {
		var names []string
		for _, v := range term {
			names = append(names, Quote(columns[v]))
		}
		terms = append(terms, strings.Join(names, ":"))
	}
	return strings.Join(terms, " "), err
}

func TestFormulasExpandAsInR(t *testing.T) {
	for text, want := range map[string]string{
		"y~a":                                "a",
		"y ~ 1 + b + a + b":                  "b a",
		"y ~ a*b*c":                          "a b c a:b a:c b:c a:b:c",
		"y ~ a:b + c":                        "c a:b",
		"y ~ a * b:c":                        "a b:c a:b:c",
		"y ~ a*b - b:a":                      "a b",
		"y ~ . - b":                          "a c",
		"y ~ a - a + b":                      "b",
		"y ~ a * .":                          "a b c a:b a:c",
		"y ~ (a + b):c":                      "a:c b:c",
		"`y` ~ `body mass`:`x\\`1`+ größe.2": "größe.2 `body mass`:`x\\`1`",
	} {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%s gave %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestBadFormulasSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":              "needs an outcome",
		"y + a":         "needs an outcome",
		"~ a":           "needs an outcome",
		"y ~":           "ends too soon",
		"y ~ (a + b":    "ends too soon",
		"y ~ a b":       `"b" is unexpected`,
		"y + a ~ b":     `"+" is unexpected`,
		"y ~ a ~ b":     `"~" is unexpected`,
		"y ~ a^2":       `"^" is unexpected`,
		"y ~ a + (1|b)": `"|" is unexpected`,
		"y ~ `a":        "backtick is not closed",
		"log(y) ~ a":    "log() are not supported",
		"y ~ d":         "no column d",
		"y ~ a - 1":     "intercept",
		"y ~ -1 + a":    "intercept",
		"y ~ 0 + a":     "intercept",
		"y ~ 1":         "no predictor",
		"y ~ a:y":       "outcome is among",
	} {
		if _, err := parse(text); !fault.IsUsage(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
	all := make([]int, 200)
	for v := range all {
		all[v] = v
	}
	_, err := Parse("y ~ .*.*.*.", func(string) (int, error) { return 0, nil }, all)
	if !strings.Contains(fmt.Sprint(err), "over 1000 terms") {
		t.Errorf("a vast formula gave %v", err)
	}
}
