package methodtest

import (
	"context"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
)

// CheckContract runs the checks that hold for every method, however little it has learnt.
func (s Subject) CheckContract(t *testing.T) {
	model := s.MustFit(t, Mixed(400), s.Options(20, nil))
	t.Run("a row depends on itself alone", func(t *testing.T) { s.checkRowsApart(t, model) })
	t.Run("damaged states are refused", func(t *testing.T) { s.checkDamage(t, model) })
	t.Run("threads do not change the model", s.checkThreads)
	t.Run("wrong settings are usage errors", s.checkWrongSettings)
	t.Run("a cancelled fit stops", s.checkCancel)
	for name, table := range awkward {
		t.Run("values are valid on "+name, func(t *testing.T) { s.checkValid(t, table) })
	}
}

// checkRowsApart compares a batch from the model with single rows from its reloaded copy.
func (s Subject) checkRowsApart(t *testing.T, model method.Model) {
	reloaded, err := s.Load(MixedColumns, model.State())
	if err != nil {
		t.Fatal(err)
	}
	const rows = 130
	given, wanted, keys := Mixed(rows).Cells, make([]bool, rows*len(MixedColumns)), make([]uint64, rows)
	for i := range given.Values {
		wanted[i] = i%7 != 0
		if i%3 == 0 || i%11 < 4 {
			given.Values[i] = math.NaN()
		}
		keys[i/given.Width] = uint64(i)
	}
	for _, name := range s.samplers() {
		together := encoded.Cells{Width: given.Width, Values: slices.Clone(given.Values)}
		model.Sampler(name).Fill(together, wanted, keys)
		sampler := reloaded.Sampler(name)
		for i := range keys {
			alone, asked := given.Select([]int{i}), wanted[i*given.Width:][:given.Width]
			sampler.Fill(alone, asked, keys[i:i+1])
			for j, before := range given.Row(i) {
				got, filled := alone.Values[j], asked[j] && math.IsNaN(before)
				if !same(got, together.Row(i)[j]) || filled == same(got, before) {
					t.Fatalf("%s: row %d was %v, and became %v alone and %v in a batch", name, i, given.Row(i), alone.Values, together.Row(i))
				}
			}
		}
	}
}

func same(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }

func (s Subject) checkDamage(t *testing.T, model method.Model) {
	refuse := func(what string, columns []encoded.Column, state method.State) {
		if _, err := s.Load(columns, state); err == nil || fault.IsUsage(err) {
			t.Errorf("%s gave %v", what, err)
		}
	}
	state := model.State()
	refuse("a column too few", MixedColumns[1:], state)
	refuse("a level too many", slices.Concat([]encoded.Column{{Levels: 4}}, MixedColumns[1:]), state)
	refuse("a number in a category's place", slices.Concat([]encoded.Column{{}}, MixedColumns[1:]), state)
	for _, config := range []string{"", "{}", "[]"} {
		refuse("the config "+config, MixedColumns, method.State{Config: []byte(config), Tensors: state.Tensors})
	}
	for name, tensor := range state.Tensors {
		damaged := method.State{Config: state.Config, Tensors: maps.Clone(state.Tensors)}
		delete(damaged.Tensors, name)
		refuse("losing "+name, MixedColumns, damaged)
		damaged.Tensors[name] = encoded.Tensor{Shape: tensor.Shape, Data: append([]float32{float32(math.NaN())}, tensor.Data[1:]...)}
		refuse("a NaN in "+name, MixedColumns, damaged)
	}
}

func (s Subject) checkThreads(t *testing.T) {
	data, options := Mixed(600), s.Options(12, s.Large)
	one := s.MustFit(t, data, options)
	options.Threads = 3
	if !reflect.DeepEqual(one.State(), s.MustFit(t, data, options).State()) {
		t.Error("one thread and three gave different models")
	}
}

func (s Subject) checkWrongSettings(t *testing.T) {
	wrong := map[string]string{"depth": "3", "width": "wide", "batch": "0"}
	maps.Copy(wrong, s.Wrong)
	for name, value := range wrong {
		if _, _, err := s.Fit(t.Context(), Mixed(50), s.Options(1, map[string]string{name: value})); !fault.IsUsage(err) {
			t.Errorf("%s=%s gave %v", name, value, err)
		}
	}
}

func (s Subject) checkCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := s.Options(1000, nil)
	options.Progress = func(method.Progress) { cancel() }
	if _, _, err := s.Fit(ctx, Mixed(50), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// checkValid fills an empty row, and one of the table's own with a gap.
func (s Subject) checkValid(t *testing.T, table uniform) {
	data := table.draw()
	cells := data.Cells
	model := s.MustFit(t, data, s.Options(10, map[string]string{"batch": "16"}))
	for _, name := range s.samplers() {
		filled := encoded.NewCells(2, table.width)
		copy(filled.Row(1)[1:], cells.Row(0)[1:])
		Fill(model.Sampler(name), filled)
		for at, x := range filled.Values {
			known := slices.Sorted(slices.Values(cells.Known(at % table.width)))
			if !valid(table.kind, known, x) {
				t.Fatalf("%s gave %v, in a column from %v to %v", name, x, known[0], known[len(known)-1])
			}
		}
	}
}
