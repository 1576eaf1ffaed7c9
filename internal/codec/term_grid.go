package codec

import "math"

// Nearest spells the valid cell that is closest to a value of a number, date or time.
func (t *Term) Nearest(value float64) string {
	return t.Decode(t.Encode(t.Spell(t.Range.Nearest(value))), t.Range, 0)
}

// Steps is about how many different cells a column of numbers, dates or times could have between two values.
func (t *Term) Steps(low, high float64) float64 {
	switch coder := t.bound.coder.(type) {
	case *moment:
		return coder.ticks(high) - coder.ticks(low)
	case *number:
		if coder.Usual != nil {
			return (high - low) * math.Pow10(coder.Usual.Places)
		}
		if coder.Step > 0 {
			return (high - low) / coder.Step
		}
	}
	return math.Inf(1)
}

// Padded puts the column's usual spaces around a cell.
func (t *Term) Padded(cell string) string { return t.bound.around(cell) }
