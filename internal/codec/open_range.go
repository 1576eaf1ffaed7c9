package codec

// OpenRange lets the values of a column of plain numbers be spelled beyond its range, as a trend needs. Declared bounds still hold.
func (c *Codec) OpenRange(column int) {
	n := c.data.Fields[column].Number
	if n != nil && n.Huge == nil && n.Limits == nil {
		n.Open = true
	}
}

// beyond spells a value outside an open range.
func (n *number) beyond(value float64) (cell string, ok bool) {
	if !n.Open || !(value < n.Min || value > n.Max) {
		return "", false
	}
	return n.style.Format(clamp(n.Usual.round(value), n.low, n.high)), true
}
