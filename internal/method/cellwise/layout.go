package cellwise

import (
	"math"

	"github.com/impugen/impugen/internal/marginal"
)

// span is a range of indices.
type span struct{ start, end int }

func (s span) size() int { return s.end - s.start }

// extend returns the next so many indices after a running total.
func extend(total *int, size int) span {
	*total += size
	return span{*total - size, *total}
}

// layout is where a column lies in the network, and what follows from its marginal.
type layout struct {
	inputs  span // rows of the embedding
	outputs span // rows of the head's weights
	noisy   span // coordinates of a noised row: one for a number, or one a level

	levels   []cell
	logShare []float32 // of each level, or each atom
	atoms    []float32 // their normal scores
}

// sizes are the totals of the columns' layouts.
type sizes struct {
	inputs, outputs, noisy int
	scored                 []int // the columns whose z the heads read directly
}

// mostScores bounds the heads' direct view of the row, whose weights grow as the square of the columns.
const mostScores = 96

func layOut(columns []column, s settings) sizes {
	total := sizes{inputs: rowFeatures}
	for j := range columns {
		c := &columns[j]
		c.layout = layout{}
		if c.Scale != nil {
			c.placeAtoms()
			c.inputs = extend(&total.inputs, firstBin+noisyBins+s.Bins)
			c.outputs = extend(&total.outputs, 3*s.Components+len(c.atoms))
		} else {
			c.placeLevels()
			c.inputs = extend(&total.inputs, firstBin+len(c.Counts))
			c.outputs = extend(&total.outputs, len(c.Counts))
		}
		c.noisy = extend(&total.noisy, max(len(c.Counts), 1))
		if c.ordered() && len(columns) <= mostScores {
			total.scored = append(total.scored, j)
		}
	}
	return total
}

func (c *column) placeAtoms() {
	for _, knot := range c.Scale.Atoms {
		c.atoms = append(c.atoms, float32(c.Scale.Score(c.Scale.Values[knot])))
		c.logShare = append(c.logShare, float32(math.Log(c.Scale.Share(knot))))
	}
}

func (c *column) placeLevels() {
	const unseen = 1e-3 // rows credited to each level, since one may be declared and never seen
	var rows, below float64
	for _, count := range c.Counts {
		rows += float64(count) + unseen
	}
	for level, count := range c.Counts {
		share := (float64(count) + unseen) / rows
		encoded := cell{level: int32(level)}
		if rank := below + share/2; c.ordered() {
			encoded.rank, encoded.z = float32(rank), float32(marginal.Probit(rank))
		}
		c.levels, c.logShare = append(c.levels, encoded), append(c.logShare, float32(math.Log(share)))
		below += share
	}
}
