// Package fault marks errors with what the command needs to present them: a
// hint at what to do next, and whether the caller's own request was wrong.
package fault

import (
	"errors"
	"fmt"
)

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }

// WithHint attaches the next thing to try to err.
func WithHint(err error, format string, args ...any) error {
	return hinted{err, fmt.Sprintf(format, args...)}
}

// Hint returns the outermost hint in err, or "".
func Hint(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.hint
}

type usage struct{ error }

func (u usage) Unwrap() error { return u.error }

// Usagef reports a wrong flag or option, as opposed to wrong data.
func Usagef(format string, args ...any) error {
	return usage{fmt.Errorf(format, args...)}
}

// IsUsage reports whether err came from Usagef.
func IsUsage(err error) bool {
	_, ok := errors.AsType[usage](err)
	return ok
}
