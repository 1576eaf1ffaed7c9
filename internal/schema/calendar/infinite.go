package calendar

// IsInfinite reports whether a trimmed cell is a date after or before every other, as PostgreSQL spells them.
func IsInfinite(cell string) bool { return cell == "infinity" || cell == "-infinity" }
