package train

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/random"
)

// slide is one weight that training pulls towards 1, and that validation wants at best.
type slide struct {
	weight *nn.Param
	best   float32
	seen   map[int]bool
}

func (s *slide) Gradient(_ *kernel.Device, rows []int, _ uint64) float64 {
	for _, row := range rows {
		s.seen[row] = true
	}
	miss := s.weight.Value.Data[0] - 1
	s.weight.Gradient.Data[0] = 2 * miss
	return float64(miss * miss)
}

func (s *slide) Validation(*kernel.Device, []int, uint64) float64 {
	return math.Abs(float64(s.weight.Value.Data[0] - s.best))
}

func fitSlide(t *testing.T, rows int, start, best float32) (*slide, method.Training, []int, error) {
	params := nn.Fresh(1)
	s := &slide{params.Add("weight", nn.Edge, 1, 1, 0), best, map[int]bool{}}
	s.weight.Value.Data[0] = start
	training, held, err := Fit(t.Context(), params, s, encoded.Data{Cells: encoded.NewCells(rows, 1)}, Plan{Steps: 2000, Batch: 64, Rate: 0.002}, method.Options{Threads: 1})
	return s, training, held, err
}

func TestTrainingStopsWhereValidationTurns(t *testing.T) {
	for _, best := range []float32{0.3, 1} {
		s, training, _, err := fitSlide(t, 300, 0, best)
		if got := s.weight.Value.Data[0]; err != nil || math.Abs(float64(got-best)) > 0.1 || best < 1 && training.Steps > 500 {
			t.Errorf("%d steps reached %v, want %v: %v", training.Steps, got, best, err)
		}
	}
}

func TestATableThatIsStillBeingLearnedDoublesItsSteps(t *testing.T) {
	fit := func(start float32, steps int, doublings ...float64) (float32, int) {
		params := nn.Fresh(1)
		s := &slide{params.Add("weight", nn.Edge, 1, 1, 0), 1, map[int]bool{}}
		s.weight.Value.Data[0] = start
		plan := Plan{Steps: 1000, Batch: 64, Rate: 0.002, Doublings: doublings}
		training, _, err := Fit(t.Context(), params, s, encoded.Data{Cells: encoded.NewCells(10_000, 1)}, plan, method.Options{Threads: 1, Steps: steps})
		if err != nil {
			t.Fatal(err)
		}
		return s.weight.Value.Data[0], training.Budget
	}
	for want, doublings := range map[int][]float64{1000: {100, 0.1}, 2000: {0.1, 100, 0.1}, 4000: {0.1, 0.1}} {
		doubled, budget := fit(-3, 0, doublings...)
		if repeated, _ := fit(-3, want); budget != want || repeated != doubled {
			t.Errorf("with %v, a budget of %d reached %v, and %d steps %v", doublings, budget, doubled, want, repeated)
		}
	}
	_, learned := fit(0.99, 0, 0.1)
	_, given := fit(-3, 1000, 0.1)
	if learned != 1000 || given != 1000 {
		t.Errorf("budgets: %d when learned, %d when given", learned, given)
	}
}

func TestOnlyASmallTableTrainsOnItsHeldRows(t *testing.T) {
	for rows, want := range map[int]bool{600: true, 10_000: false} {
		s, _, held, _ := fitSlide(t, rows, 0, 1)
		for _, row := range held {
			if s.seen[row] != want {
				t.Fatalf("of %d rows, held row %d was trained on: %v", rows, row, s.seen[row])
			}
		}
	}
}

func TestAUnitsRowsAreHeldOutTogether(t *testing.T) {
	units := make([]int, 700)
	for row := range units {
		units[row] = row % 100
	}
	_, training, held := split(len(units), units, 1)
	for _, row := range training {
		if slices.ContainsFunc(held, func(other int) bool { return units[other] == units[row] }) {
			t.Fatalf("unit %d is on both sides", units[row])
		}
	}
	if len(held) != 119 { // the whole units that reach a sixth of the rows
		t.Errorf("%d rows are held out", len(held))
	}
}

func TestALossThatIsNotFiniteIsAnError(t *testing.T) {
	if _, _, _, err := fitSlide(t, 100, float32(math.Inf(1)), 1); !errors.Is(err, errDiverged) {
		t.Errorf("got %v", err)
	}
}

func TestMuonEvensOutSingularValuesWithAnOldWhitenerToo(t *testing.T) {
	const rows, cols = 8, 24
	param := nn.Fresh(1).Add("weight", nn.Hidden, rows, cols, 0)
	m, d := newMuon(param), kernel.NewDevice(1)
	for step := 1; step < 30; step++ {
		stream := random.New(3)
		for i := range param.Gradient.Data {
			param.Gradient.Data[i] = stream.Normal() * float32(1+4*(i/cols))
		}
		m.update(d, kernel.Adam{Step: step, GradientScale: 1})
	}
	var svd mat.SVD
	direction := mat.NewDense(rows, cols, nil)
	direction.Apply(func(i, j int, _ float64) float64 { return float64(m.direction.Row(i)[j]) }, direction)
	svd.Factorize(direction, mat.SVDNone)
	if got := svd.Cond(); got > 2 {
		t.Errorf("the direction's singular values differ %.3g-fold", got)
	}
}

func TestTheFirstEpochsAreNeverCutShort(t *testing.T) {
	if _, training, _, _ := fitSlide(t, 10_000, 0, 0.3); training.Steps != 2000 {
		t.Errorf("training stopped after %d steps, which is under 14 epochs", training.Steps)
	}
}
