package personal

import "slices"

// NamedKind returns the kind that a column's name alone suggests, or "". It is for a column whose values cannot be seen.
func NamedKind(name string) Kind {
	h := readHeader(name)
	if h.endsIn(remarkHeaders) {
		return Sentence
	}
	for _, d := range slices.Concat(detectors, traceDetectors) {
		if h.endsIn(d.headers) && (d.kind != Name || SubjectOf(name) != Things) {
			return d.kind
		}
	}
	return ""
}
