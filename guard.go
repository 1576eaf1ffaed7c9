package impugen

import "github.com/impugen/impugen/internal/interval"

// A guard keeps generated rows from exposing real ones. The zero value allows every row.
// Its functions are called from many goroutines, with a row's text and the key that drew it.
type guard struct {
	// allowed has, by source column, the values that a drawn cell may take, as a
	// codec.Term counts them; nil allows any. A cell that falls outside is
	// redrawn, given the rest of its row.
	allowed []interval.Set
	// veto has a finished row drawn afresh, and is told how often that has happened.
	// After maxVetoes it is asked once more, but the row is kept.
	veto func(row []string, key uint64, vetoes int) bool
	// disguise rewrites a row once it is accepted, except for the cells that own
	// marks as the user's. Own may be nil.
	disguise func(row []string, own []bool)
}

const maxVetoes = 50
