// Command impugen fills the gaps in a table, and generates synthetic tables.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/impugen/impugen/cmd/impugen/internal/ballast"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/statfile"
)

func main() { os.Exit(run(os.Args[1:])) }

// stopGrace is how long an interrupted command has to tidy up for itself.
const stopGrace = 500 * time.Millisecond

// run runs one command line, and returns the exit status.
func run(args []string) int {
	defer runtime.KeepAlive(ballast.Bytes)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Ignore(syscall.SIGPIPE) // or a closed pipe would kill us before we tidy up

	if slices.Equal(args, []string{"serve"}) {
		fault.SetCaller(fault.Python)
		return serve(ctx, os.Stdin, os.Stdout)
	}
	if len(args) == 2 && args[0] == "serve-r" {
		fault.SetCaller(fault.R)
		return serveR(ctx, args[1], os.Stdin, os.Stdout)
	}
	fault.SetCaller(fault.Command)
	a := &app{console: newConsole(os.Stdout, os.Stderr)}
	return a.fail(a.executeOrAbandon(ctx, args), args)
}

// executeOrAbandon returns soon after ctx ends, whether or not the command has stopped.
func (a *app) executeOrAbandon(ctx context.Context, args []string) (err error) {
	done := make(chan error, 1)
	go func() { done <- a.execute(ctx, args) }()
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(stopGrace): // it is stuck on a pipe, or in a long step
			a.abandon()
			err = ctx.Err()
		}
	}
	if err != nil && ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

func (a *app) execute(ctx context.Context, args []string) (err error) {
	defer fault.Recover(&err)
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil && a.seedPicked {
		a.notef("to repeat this run, give %v", fault.Seed.With(a.seed))
	}
	if err != nil && !a.started {
		err = fault.Usagef("%w", err)
	}
	if errors.Is(err, statfile.ErrFormat) && a.served == nil {
		err = withLineOfR(err, command)
	}
	if fault.IsUsage(err) && fault.Hint(err) == "" {
		err = fault.WithHint(err, "%s", usageHint(command, args))
	}
	return err
}
