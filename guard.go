package impugen

import "github.com/impugen/impugen/internal/interval"

// A guard keeps generated rows from exposing real ones. The zero value allows every row.
// Its functions are called from many goroutines, with a row's text and the key that drew it.
type guard struct {
	// allowed has, by source column, the values that a drawn cell may take, as a
	// codec.Term counts them; nil allows any. A cell that falls outside is
	// redrawn, given the rest of its row.
	allowed []interval.Set
	// veto has a finished row drawn afresh, up to maxVetoes times.
	veto func(row []string, key uint64) bool
	// disguise rewrites a row once it is accepted. Its number counts from 0.
	disguise func(row []string, key uint64, number int)
}

const maxVetoes = 50
