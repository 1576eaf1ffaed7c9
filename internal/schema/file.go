package schema

// File returns what parsing the schema's own file would give.
func (s *Schema) File(rules Rules) *File {
	f := &File{Rules: rules, name: "the model's schema"}
	for j, c := range s.Columns {
		f.entries = append(f.entries, entry{column: c.Name, line: j + 1, Declaration: c.marked()})
	}
	return f
}
