package main

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"syscall"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/store"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

var errInterrupted = errors.New("interrupted")

// fail shows err, if there is one, and returns the exit status.
func (c *console) fail(err error, args []string) int {
	if err == nil || isClosedPipe(err) {
		return exitDone
	}
	message, hint := explain(err, args)
	fmt.Fprintln(c.stderr, "impugen:", message)
	if hint != "" {
		fmt.Fprintln(c.stderr, "hint:", hint)
	}
	if fault.IsUsage(err) {
		return exitUsage
	}
	return exitFailed
}

// explain returns an error's message and hint, safe to show.
func explain(err error, args []string) (message, hint string) {
	return printable(withoutPasswords(err.Error(), args)), printable(withoutPasswords(fault.Hint(err), args))
}

// withoutPasswords covers a database URL that was given in the wrong place, and so was echoed as it came.
func withoutPasswords(message string, args []string) string {
	for _, arg := range args {
		_, value, found := strings.Cut(arg, "=")
		if found && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if arg != "-" {
			message = strings.ReplaceAll(message, arg, store.Display(arg))
		}
	}
	return message
}

// isClosedPipe reports whether whoever read our output has had enough, as head does.
func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	path, ok := errors.AsType[*fs.PathError](err) // a database's broken connection is a real failure
	if !ok {
		return false
	}
	return path.Err == syscall.EPIPE || runtime.GOOS == "windows" && (path.Err == windowsBrokenPipe || path.Err == windowsNoData)
}
