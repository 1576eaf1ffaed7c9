package cellwise

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"runtime"
	"testing"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/method/methodtest"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/nn/nntest"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/train"
)

var exportName = flag.String("export", "", "write a masked batch and the weights to this `file`, for bench/step")

// export writes what another implementation needs to repeat the step that the task has just masked.
func export(t testing.TB, task *task, params *nn.Params) {
	type object = map[string]any
	var columns, rows []object
	for j, c := range task.columns {
		column := object{"outputs": []int{c.outputs.start, c.outputs.end}, "noisy": []int{c.noisy.start, c.noisy.end},
			"levels": len(c.Counts), "atoms": c.atoms, "curve": c.basis.Data, "place": c.place, "cases": task.pass.cases[j]}
		if c.place >= 0 {
			column["marginal_variance"] = task.copula.covariance[c.place*(task.copula.size+1)]
		}
		columns = append(columns, column)
	}
	for i, r := range task.pass.rows {
		row := object{"features": task.pass.features[i], "sigma": r.sigma, "noisy": r.noisy, "mean": r.copula.mean, "variance": r.copula.variance}
		var levels []int32
		var scores []float32
		for _, value := range r.cells {
			levels, scores = append(levels, value.level), append(scores, value.z)
		}
		row["levels"], row["scores"] = levels, scores
		rows = append(rows, row)
	}
	text, err := json.Marshal(object{"settings": task.settings, "columns": columns, "rows": rows, "weights": params.Tensors()})
	if err == nil {
		err = os.WriteFile(*exportName, text, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// bench/step/fixture.py makes the fixture.
func TestAStepAgreesWithPyTorch(t *testing.T) {
	data := methodtest.Mixed(300)
	s := automatic(data, method.Options{})
	s.Width, s.Hidden, s.Blocks, s.Batch, s.Bins, s.Components, s.Noised, s.Rate, s.Decay = 8, 6, 2, 48, 3, 3, 0.5, 0.01, 0.5
	task, params, rows := newTestTask(s, data, 1)
	nntest.Jitter(params, 0.15)
	d := kernel.NewDevice(1)
	loss := task.Gradient(d, rows, 5)
	if *exportName != "" {
		export(t, task, params)
		return
	}
	nntest.NeedFloat32(t)
	var want struct {
		Loss               float64
		Gradients, Weights map[string][]float64
	}
	text, err := os.ReadFile("testdata/step.json")
	if err == nil {
		err = json.Unmarshal(text, &want)
	}
	if err != nil || math.Abs(loss-want.Loss) > 1e-4 {
		t.Fatalf("the loss is %v, and PyTorch's %v: %v", loss, want.Loss, err)
	}
	for _, param := range params.List {
		wantClose(t, param.Name+"'s gradient", param.Gradient.Data, want.Gradients[param.Name], 1e-5)
	}
	train.NewOptimiser(params, s.Plan).Step(d, s.Rate)
	for _, param := range params.List {
		wantClose(t, param.Name, param.Value.Data, want.Weights[param.Name], float64(s.Rate)/100)
	}
}

func wantClose(t *testing.T, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	for i, x := range got {
		if len(got) != len(want) || !(math.Abs(float64(x)-want[i]) <= tolerance) {
			t.Fatalf("%s has %v at %d, and PyTorch %v", what, x, i, want[i:min(i+1, len(want))])
		}
	}
}

// censusTable has the shape of the Adult table: nine categories, five whole numbers with few values, and one with many.
func censusTable() encoded.Data {
	const categories = 9
	values := []int{9, 16, 7, 15, 6, 5, 2, 42, 2, 73, 16, 119, 92, 94, 20_000}
	specs, cells, stream := make([]encoded.Column, len(values)), encoded.NewCells(30_000, len(values)), random.New(1)
	for j, count := range values {
		specs[j].Step = 1
		if j < categories {
			specs[j] = encoded.Column{Levels: count}
		}
	}
	for i := range cells.Values {
		cells.Values[i] = float64(stream.IntN(values[i%len(values)]))
	}
	return encoded.Data{Columns: specs, Cells: cells}
}

func BenchmarkStep(b *testing.B) {
	data := censusTable()
	s, threads := automatic(data, method.Options{}), runtime.GOMAXPROCS(0)
	task, params, rows := newTestTask(s, data, threads)
	d, optimiser, key := kernel.NewDevice(threads), train.NewOptimiser(params, s.Plan), uint64(0)
	defer d.Close()
	step := func() {
		key++
		task.Gradient(d, rows, key)
		optimiser.Step(d, s.Rate/100)
	}
	for range 24 { // the first steps each make a whitener
		step()
	}
	if *exportName != "" {
		export(b, task, params)
	}
	for b.Loop() {
		step()
	}
}

// BenchmarkProducts times only the matrix products of that step: three for each layer and each head, and one for Muon.
func BenchmarkProducts(b *testing.B) {
	data := censusTable()
	s, d := automatic(data, method.Options{}), kernel.NewDevice(1)
	task, params, rows := newTestTask(s, data, 1)
	task.Gradient(d, rows, 1)
	var products []func()
	add := func(rows, depth, cols int, mode kernel.Mode) {
		c, x, y := kernel.NewMatrix(rows, cols), kernel.NewMatrix(rows, depth), kernel.NewMatrix(depth, cols)
		products = append(products, func() { d.MatMul(c, x, y, mode) })
	}
	layer := func(rows, inputs, outputs int, mode kernel.Mode) {
		add(rows, inputs, outputs, mode)
		add(rows, outputs, inputs, mode)
		add(inputs, rows, outputs, mode)
	}
	for _, param := range params.List {
		if w := param.Value; param.Role == nn.Hidden {
			layer(s.Batch, w.Rows, w.Cols, 0)
			add(s.Width, s.Width, max(w.Rows, w.Cols), 0)
		}
	}
	for j, c := range task.columns {
		layer(c.outputs.size(), task.heads.Value.Cols, len(task.pass.cases[j]), kernel.Exact)
	}
	for b.Loop() {
		for _, product := range products {
			product()
		}
	}
}
