package main

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"

	"github.com/impugen/impugen/internal/fault"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

var errInterrupted = errors.New("interrupted")

// fail shows err, if there is one, and returns the exit status.
func (c *console) fail(err error) int {
	if err == nil || isClosedPipe(err) {
		return exitDone
	}
	fmt.Fprintln(c.stderr, "impugen:", printable(err.Error()))
	if hint := fault.Hint(err); hint != "" {
		fmt.Fprintln(c.stderr, "hint:", printable(hint))
	}
	if fault.IsUsage(err) {
		return exitUsage
	}
	return exitFailed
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
