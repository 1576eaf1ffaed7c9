package fault

import "fmt"

// Recover, when deferred, turns a panic into an error, so that no user meets a stack trace.
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = WithHint(fmt.Errorf("internal error: %v", value), "this is a bug in impugen; please report it with what you ran")
	}
}
