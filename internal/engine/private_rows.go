package engine

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/privacy"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/random"
)

// A private model takes plain rows straight from the distribution that was measured, since a network only comes near it.
// The network still meets conditions, completes rows and repairs those that break a rule.

// distributionOf leaves out the values that get fakes. It is nil if protection changes other cells, which only the network has learned.
func (m *Model) distributionOf(release *privacy.Release) *privacy.Distribution {
	plan := m.source.Protection
	if slices.ContainsFunc(plan.Columns, func(c protect.Column) bool { return c.Blurred || c.MadeUp || c.Constant }) {
		return nil
	}
	standIns := make([]string, len(m.terms))
	for j, c := range plan.Columns {
		if c.Fake != nil || c.Blank || release.Invents(j) {
			standIns[j] = codec.Withheld
		}
	}
	return release.Distribution(standIns, func(j int, cell string) bool { return m.terms[j].IsGap(cell) })
}

// isPlain reports whether any rows will do. To name a sampler asks for the network.
func isPlain(o GenerateOptions) bool {
	return len(o.Where) == 0 && o.Given == nil && o.Balance == "" && !o.Complete && (o.Sampler == "" || o.Sampler == "auto")
}

func (m *Model) drawsMeasured(o GenerateOptions) bool { return m.source.Measured != nil && isPlain(o) }

func (m *Model) needsNetwork(o GenerateOptions) bool { return !m.drawsMeasured(o) || len(m.rules) > 0 }

// measuredRows draws rows in blocks, within which they balance each other. The seed and a row's number decide the row.
type measuredRows struct {
	distribution *privacy.Distribution
	seed         uint64
	// block is the latest, and start is the number of its first row.
	block [][]string
	start int
}

const (
	blockCells, leastBlockRows = 1 << 18, 4096
	blockStream                = 0x626c6f63
)

// blockOf returns the block of the row with this number.
func (m *measuredRows) blockOf(number int) [][]string {
	rows := max(blockCells/len(m.distribution.Columns), leastBlockRows)
	start := number - number%rows
	if m.block == nil || m.start != start {
		m.block, m.start = m.distribution.Draw(rows, random.Key(m.seed, blockStream, uint64(start))), start
	}
	return m.block
}

// takeMeasured gives a request's first candidate its own row of the block, and a later one any other.
func (s *rowSampler) takeMeasured(candidates []*candidate) {
	for _, c := range candidates {
		place := uint64(c.number)
		if c.tried > 0 {
			place = random.Key(c.key, valueStream)
		}
		c.cells = slices.Clone(c.block[place%uint64(len(c.block))])
		s.keepKnown(c)
		s.placeFakeDates(c)
	}
}

// keepKnown replaces each value that protection kept from the model, as too rare or extreme in the private sample.
func (s *rowSampler) keepKnown(c *candidate) {
	for j, cell := range c.cells {
		t := &s.model.terms[j]
		switch x := t.Read(cell); {
		case t.Range == nil || t.IsGap(cell) || cell == codec.Withheld || t.Range.Has(x):
		case t.Levels == nil && !math.IsNaN(x):
			c.cells[j] = t.Nearest(x)
		default:
			c.cells[j] = knownCell(t, c.block, random.Key(c.key, limitStream, uint64(j)))
		}
	}
}

// knownCell returns the cell of some row whose value the model has.
func knownCell(t *codec.Term, rows [][]string, key uint64) string {
	start := int(key % uint64(len(rows)))
	for i := range rows {
		cell := rows[(start+i)%len(rows)][t.At]
		if t.Range.Has(t.Read(cell)) {
			return cell
		}
	}
	return t.Blank()
}
