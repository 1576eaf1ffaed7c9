package nn

import "github.com/impugen/impugen/internal/kernel"

// Bands trains layers on a batch that is cut into bands of rows. One thread takes a band through every layer,
// so its values stay in that thread's cache, and threads seldom wait for one another.
//
// A step is Pack, any forwards and backwards of the bands, and then Sum of every part.
type Bands struct {
	rows, bandRows int
	layers         []*bandedLinear
	parts          []bandedPart
}

// bandedLinear is what the bands share of one layer.
type bandedLinear struct {
	layer             *Linear
	forward, backward kernel.Packed // the weights, and their transpose
	weightGradient    *kernel.Banded
	biasGradients     kernel.Matrix // a row for each band
}

type bandedPart struct {
	*bandedLinear
	part int
}

// NewBands cuts so many rows into bands of an even size.
func NewBands(rows, bandRows int) *Bands { return &Bands{rows: rows, bandRows: bandRows} }

// Len counts the bands.
func (b *Bands) Len() int { return (b.rows + b.bandRows - 1) / b.bandRows }

// Rows returns the first row of a band, and the one after its last.
func (b *Bands) Rows(band int) (start, end int) {
	return band * b.bandRows, min((band+1)*b.bandRows, b.rows)
}

// Add returns each band's view of a block.
func (b *Bands) Add(block GatedBlock) []Gated[BandLinear] {
	up, down := b.add(block.up), b.add(block.down)
	views := make([]Gated[BandLinear], b.Len())
	for band := range views {
		views[band] = Gated[BandLinear]{BandLinear{up, band}, BandLinear{down, band}, block.hidden}
	}
	return views
}

func (b *Bands) add(layer *Linear) *bandedLinear {
	inputs, outputs := layer.Weight.Value.Rows, layer.Weight.Value.Cols
	l := &bandedLinear{
		layer:          layer,
		weightGradient: kernel.NewDevice(1).NewBanded(b.rows, b.bandRows, inputs, outputs),
		biasGradients:  kernel.NewMatrix(b.Len(), outputs),
	}
	b.layers = append(b.layers, l)
	for part := range l.weightGradient.Parts() {
		b.parts = append(b.parts, bandedPart{l, part})
	}
	return l
}

// Pack lays out the layers' weights as they now are.
func (b *Bands) Pack(d *kernel.Device) { d.Each(len(b.layers), packJob{b}) }

type packJob struct{ *Bands }

func (b packJob) Run(task int, d *kernel.Device) {
	l := b.layers[task]
	d.Repack(&l.forward, l.layer.Weight.Value, 0)
	d.Repack(&l.backward, l.layer.Weight.Value, kernel.TransposeB)
}

// Parts counts the tasks of Sum.
func (b *Bands) Parts() int { return len(b.parts) }

// Sum sets one part of the layers' gradients, once every band has gone backward.
func (b *Bands) Sum(d *kernel.Device, task int) {
	p := b.parts[task]
	d.MatMulBanded(p.layer.Weight.Gradient, p.weightGradient, p.part)
	if p.part == 0 {
		d.SumRows(p.layer.Bias.Gradient.Row(0), p.biasGradients)
	}
}

// BandLinear is one band's view of a Linear.
type BandLinear struct {
	shared *bandedLinear
	band   int
}

// Forward is Linear's.
func (l BandLinear) Forward(d *kernel.Device, y, x kernel.Matrix, mode kernel.Mode) {
	d.MatMulPacked(y, x, &l.shared.forward, mode)
	d.AddRow(y, l.shared.layer.Bias.Value.Row(0))
}

// Backward is Linear's, but leaves the layer's own gradients to Sum.
func (l BandLinear) Backward(d *kernel.Device, dx, dy, x kernel.Matrix, mode kernel.Mode) {
	d.PutBand(l.shared.weightGradient, l.band, x, dy)
	d.SumRows(l.shared.biasGradients.Row(l.band), dy)
	d.MatMulPacked(dx, dy, &l.shared.backward, mode)
}
