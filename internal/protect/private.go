package protect

// ForgetSample is for the shareable plan of a differentially private sample. Its rows are no one's,
// so a copy of one does no harm, and a count of what was withheld from it says nothing of the real table.
func (p *Plan) ForgetSample() {
	p.Copies, p.People.Columns, p.People.Why = nil, nil, ""
	for j := range p.Columns {
		c := &p.Columns[j]
		c.Extremes = 0
		if !c.MadeUp {
			c.Levels = 0
		}
	}
}
