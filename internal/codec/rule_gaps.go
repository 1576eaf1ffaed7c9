package codec

// Identify gives the row with this number a fresh identifier wherever one is Withheld, as it is when a rule has filled its gap.
func (g *Generator) Identify(row []string, number int) {
	for j, cell := range row {
		f := &g.codec.data.Fields[j]
		switch {
		case cell != Withheld || g.skipped[j]:
		case f.Identifier == nil:
			row[j] = f.Gap
		default:
			row[j] = g.identifier(j, row, number)
		}
	}
}

// Flag is the feature that says whether a column is a gap, or -1 if its gaps have none.
func (c *Codec) Flag(column int) int {
	group := c.data.Fields[column].Group
	if group == 0 || !c.data.Groups[group-1].Flagged {
		return -1
	}
	return c.data.Groups[group-1].feature
}
