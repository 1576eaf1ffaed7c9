package encoded

// Predicted counts the columns that are not context.
func (d Data) Predicted() (count int) {
	for _, c := range d.Columns {
		if c.Role != Context {
			count++
		}
	}
	return count
}

// UnitsOf gives the units of some rows, or nil if the rows are independent.
func (d Data) UnitsOf(rows []int) (units []int) {
	if d.Units == nil {
		return nil
	}
	for _, i := range rows {
		units = append(units, d.Units[i])
	}
	return units
}
