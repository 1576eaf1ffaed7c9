package impugen_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/impugen/impugen"
)

// children has a stage only from the age of 8, a dose at every clinic but one, and gaps at random in the pulse.
var children = csvOf("age,clinic,stage,dose,pulse", 400, func(i int, r *rand.Rand) string {
	age, clinic := i%25, []string{"North", "South", "East", "West"}[i%4]
	stage, dose, pulse := fmt.Sprint(1+r.IntN(5)), fmt.Sprint(r.IntN(90)), fmt.Sprint(60+r.IntN(40))
	if age < 8 || i%7 == 0 {
		stage = ""
	}
	if clinic == "East" {
		dose = ""
	}
	if r.Float64() < 0.4 {
		pulse = ""
	}
	return fmt.Sprintf("%d,%s,%s,%s,%s", age, clinic, stage, dose, pulse)
})

func unobserved(d *impugen.Description) map[string]impugen.Unobserved {
	regions := map[string]impugen.Unobserved{}
	for _, c := range d.Columns {
		if c.Unobserved != nil {
			regions[c.Name] = *c.Unobserved
		}
	}
	return regions
}

func TestFillsWhereAColumnWasNeverObservedAreCounted(t *testing.T) {
	want := map[string]impugen.Unobserved{
		"stage": {By: "age", Where: `"age" is below 8`, Rows: 128},
		"dose":  {By: "clinic", Where: `"clinic" is "East"`, Rows: 100},
	}
	model := reloaded(t, fit(t, children, impugen.FitOptions{Steps: 5, Draws: 2}))
	shareable := reloaded(t, fit(t, children, impugen.FitOptions{Steps: 5, Shareable: true}))
	for _, d := range []*impugen.Description{must(impugen.Inspect(t.Context(), reader(children), impugen.InspectOptions{})), model.Describe(), shareable.Describe()} {
		if !reflect.DeepEqual(unobserved(d), want) {
			t.Errorf("the regions are %+v", unobserved(d))
		}
	}
	// The columns are in another order. A row of unknown age is in no region, whatever age is filled in.
	const other = "dose,stage,age,clinic\n,,0,East\n,,7,West\n5,2,3,East\n,,8,North\n,,,\n"
	for _, options := range []impugen.ImputeOptions{{}, {Interval: 0.9}, {Draws: 2}} {
		_, summary := impute(t, model, other, options)
		var got []string
		for _, c := range summary.Columns {
			got = append(got, fmt.Sprintf("%d %s", c.Extrapolated, c.Unobserved))
		}
		wantSame(t, "the counts", strings.Join(got, "|"), `1 "clinic" is "East"|2 "age" is below 8|0 |0 `)
		wantNote(t, summary.Notes, `"stage": never observed where "age" is below 8, so no data support the 2 fills there`)
	}
}

func TestARegionOfDatesAndOfNumberedSites(t *testing.T) {
	csv := csvOf("day,site,a,b", 300, func(i int, r *rand.Rand) string {
		site, a, b := 1+i%5, fmt.Sprint(r.IntN(90)), fmt.Sprint(r.IntN(90))
		if i/25 >= 9 {
			a = ""
		}
		if site == 3 {
			b = ""
		}
		return fmt.Sprintf("2023-%02d-%02d,%d,%s,%s", 1+i/25, 1+i%25, site, a, b)
	})
	regions := unobserved(must(impugen.Inspect(t.Context(), reader(csv), impugen.InspectOptions{})))
	wantSame(t, "a", regions["a"].Where, `"day" is after 2023-09-25`)
	wantSame(t, "b", regions["b"].Where, `"site" is 3`)
}

func TestARegionNamesNoWithheldValue(t *testing.T) {
	// Only the four oldest were tested, so the bound is an extreme.
	csv := csvOf("age,result", 3000, func(i int, r *rand.Rand) string {
		if i < 4 {
			return fmt.Sprintf("%d.25,%d", 117+i, i)
		}
		return fmt.Sprintf("%.2f,", 80*r.Float64())
	})
	_, summary := impute(t, fit(t, csv, quick), csv, impugen.ImputeOptions{})
	wantNote(t, summary.Notes, `"age" is below a withheld value`)
}

func TestAShareableRegionEndsAtNoOnesValue(t *testing.T) {
	csv := csvOf("age,stage", 300, func(i int, r *rand.Rand) string {
		age := 20 * r.Float64()
		if age < 8 {
			return fmt.Sprintf("%.5f,", age)
		}
		return fmt.Sprintf("%.5f,%d", age, i%5)
	})
	bound := func(options impugen.FitOptions) string {
		return strings.TrimPrefix(unobserved(fit(t, csv, options).Describe())["stage"].Where, `"age" is below `)
	}
	exact, shared := bound(quick), bound(impugen.FitOptions{Steps: 5, Shareable: true})
	wantWithin(t, []string{exact, shared}, 7.5, 8.5)
	if !strings.Contains(csv, exact) || strings.Contains(csv, shared) {
		t.Errorf("the bound is %s, and %s in a shareable model", exact, shared)
	}
}
