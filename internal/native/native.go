// Package native holds the one part of a column's storage type that means something outside its format.
package native

import "strings"

// Mixed starts the Native of a column whose cells have several types, such as numbers beside "n/a".
const Mixed = "mixed "

// Untyped reports whether a column of text was stored without a type of its own, so that another format may give it one.
func Untyped(native string) bool { return native == "" || strings.HasPrefix(native, Mixed) }

// HasNulls reports whether a column comes from a format that marks its gaps apart from its values.
// A sheet does not, since people type "n/a" into one as they do into CSV.
func HasNulls(native string) bool { return !Untyped(native) && !strings.HasPrefix(native, "excel ") }

// ListsLevels reports whether a storage type has room for only so many different values.
func ListsLevels(native string) bool { return strings.HasPrefix(native, "arrow dictionary") }

// AsMixed is what a sheet's column of one type becomes once it has text too. It keeps its number format.
func AsMixed(native string) string {
	format, isValue := strings.CutPrefix(native, "excel value ")
	if !isValue {
		format = ""
	}
	return Mixed + "excel " + format
}

// UnitSeconds is the length of one unit of a storage type for durations, or 0 for any other type.
func UnitSeconds(native string) float64 {
	for prefix, seconds := range map[string]float64{
		"postgres interval": 1, "arrow duration[s]": 1, "arrow duration[ms]": 1e-3, "arrow duration[us]": 1e-6, "arrow duration[ns]": 1e-9,
	} {
		if strings.HasPrefix(native, prefix) {
			return seconds
		}
	}
	return 0
}
