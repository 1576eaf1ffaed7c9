package overlap

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
)

// The columns of a sample. Those from target on have gaps, and no values.
const (
	number = iota // from 0 to 99
	level         // from 0 to 9
	noise
	target
)

func sampleOf(r *rand.Rand, rows, targets int, isGap func(row int, values []float64) bool) Sample {
	s := Sample{Cells: encoded.NewCells(rows, target), MinPeople: 5, Axes: []Axis{
		{By: number, Feature: number, Ends: true},
		{By: level, Feature: level, Levels: true, Values: 10},
		{By: noise, Feature: noise, Ends: true},
	}}
	for i := range rows {
		copy(s.Cells.Row(i), []float64{float64(i % 100), float64(i / 100 % 10), r.NormFloat64()})
	}
	for j := range targets {
		s.Targets = append(s.Targets, target+j)
	}
	s.IsGap = func(row, _ int) bool { return isGap(row, s.Cells.Row(row)) }
	return s
}

func TestRegionsAreFoundExactly(t *testing.T) {
	for name, c := range map[string]struct {
		isGap func(v []float64) bool
		want  Region
	}{
		"the low end":  {func(v []float64) bool { return v[number] < 30 }, Region{By: number, Below: new(30.0), Rows: 300}},
		"the high end": {func(v []float64) bool { return v[number] > 94 }, Region{By: number, Above: new(94.0), Rows: 50}},
		"both ends":    {func(v []float64) bool { return v[number] < 8 || v[number] > 79 }, Region{By: number, Below: new(8.0), Above: new(79.0), Rows: 280}},
		"levels":       {func(v []float64) bool { return v[level] == 2 || v[level] == 7 }, Region{By: level, Values: []float64{2, 7}, Rows: 200}},
		"the larger":   {func(v []float64) bool { return v[level] == 4 || v[number] < 5 }, Region{By: level, Values: []float64{4}, Rows: 100}},
	} {
		r := rand.New(rand.NewPCG(1, 2))
		regions := Find(sampleOf(r, 1000, 70, func(_ int, v []float64) bool { return c.isGap(v) || r.Float64() < 0.2 }))
		for column := target; column < target+70; column++ {
			if !reflect.DeepEqual(regions[column], c.want) {
				t.Fatalf("%s: column %d has the region %+v", name, column, regions[column])
			}
		}
	}
}

func TestGapsAtRandomHardlyEverMakeARegion(t *testing.T) {
	r, alarms := rand.New(rand.NewPCG(1, 2)), 0
	for try := range 2000 {
		rows, rate := 30+r.IntN(500), []float64{0.05, 0.3, 0.7, 0.95}[try%4]
		if len(Find(sampleOf(r, rows, 5, func(int, []float64) bool { return r.Float64() < rate }))) > 0 {
			alarms++
		}
	}
	if alarms > 2 {
		t.Errorf("%d of 2,000 tables have a region", alarms)
	}
}

func TestOnePersonsGapsCountOnce(t *testing.T) {
	s := sampleOf(rand.New(rand.NewPCG(1, 2)), 1000, 1, func(_ int, v []float64) bool { return v[number] < 6 || int(v[number])%2 == 1 })
	if Find(s)[target].Below == nil {
		t.Error("60 independent rows should make a region")
	}
	for i := range s.Cells.Len() {
		s.People = append(s.People, i%100)
	}
	if regions := Find(s); len(regions) > 0 {
		t.Errorf("six people make %+v", regions)
	}
}

func TestColumnsThatAreSeldomKnownTogetherMakeNoRegion(t *testing.T) {
	s := sampleOf(rand.New(rand.NewPCG(1, 2)), 1000, 1, func(row int, _ []float64) bool { return row < 100 && row != 50 })
	s.Axes = s.Axes[:1]
	for i := 100; i < 1000; i++ {
		s.Cells.Row(i)[number] = math.NaN()
	}
	if regions := Find(s); len(regions) > 0 {
		t.Errorf("found %+v", regions)
	}
}
