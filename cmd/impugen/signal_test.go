//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A process is the command, run in a folder with a model and an old output.
type process struct {
	*exec.Cmd
	t      *testing.T
	stderr strings.Builder
}

func newProcess(t *testing.T, args ...string) *process {
	model, err := filepath.Abs("../../testdata/format-1/levels.impugen")
	check(t, err)
	p := &process{Cmd: exec.CommandContext(t.Context(), "impugen", args...), t: t}
	p.Dir, p.Stderr = t.TempDir(), &p.stderr
	check(t, os.Symlink(model, filepath.Join(p.Dir, "model")))
	check(t, os.WriteFile(filepath.Join(p.Dir, "people.csv"), []byte(people()), 0o600))
	check(t, os.WriteFile(filepath.Join(p.Dir, "out"), []byte("old"), 0o600))
	return p
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// signalOnceWritten waits until the unfinished output has so many bytes.
func (p *process) signalOnceWritten(bytes int64, signal syscall.Signal) {
	check(p.t, p.Start())
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if names := temporaryFiles(p.Dir); len(names) > 0 {
			if info, err := os.Stat(names[0]); err == nil && info.Size() >= bytes {
				break
			}
		}
		if time.Now().After(deadline) {
			p.t.Fatal("the command never started to write")
		}
	}
	check(p.t, p.Process.Signal(signal))
}

func (p *process) wantEnd(status int, stderr string) {
	p.t.Helper()
	_ = p.Wait() // the status is checked below
	if got := p.ProcessState.ExitCode(); got != status || !strings.HasSuffix(p.stderr.String(), stderr) || stderr == "" && p.stderr.Len() > 0 {
		p.t.Errorf("got status %d and %q, want %d and %q", got, p.stderr.String(), status, stderr)
	}
	if old, err := os.ReadFile(filepath.Join(p.Dir, "out")); string(old) != "old" {
		p.t.Errorf("the old output is now %.20q, %v", old, err)
	}
	if left := temporaryFiles(p.Dir); len(left) > 0 && status != killed {
		p.t.Errorf("left behind: %q", left)
	}
}

const (
	killed      = -1
	interrupted = "impugen: interrupted\n"
)

var endless = []string{"generate", "--model", "model", "-n", "2000000000"}

func TestASignalInMidWriteLeavesTheOldOutputWhole(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		p := newProcess(t, append(endless, "-o", "out")...)
		if p.signalOnceWritten(1, signal); signal == syscall.SIGKILL {
			p.wantEnd(killed, "")
		} else {
			p.wantEnd(exitFailed, interrupted)
		}
	}
}

func TestAnInterruptStopsAFit(t *testing.T) {
	p := newProcess(t, "fit", "people.csv", "--time", "1h", "-o", "out")
	p.signalOnceWritten(0, syscall.SIGINT)
	p.wantEnd(exitFailed, interrupted)
}

func TestAnInterruptStopsACommandThatWaitsOnAPipe(t *testing.T) {
	p := newProcess(t, "impute", "-", "--model", "model", "-o", "out")
	_, err := p.StdinPipe()
	check(t, err)
	p.signalOnceWritten(0, syscall.SIGINT)
	p.wantEnd(exitFailed, interrupted)

	p = newProcess(t, "impute", "fifo", "--model", "model", "-o", "out") // opening it blocks, and cannot be cancelled
	check(t, syscall.Mkfifo(filepath.Join(p.Dir, "fifo"), 0o600))
	p.signalOnceWritten(0, syscall.SIGTERM)
	p.wantEnd(exitFailed, interrupted)
}

func TestAClosedPipeIsQuiet(t *testing.T) {
	p := newProcess(t, endless...)
	rows, err := p.StdoutPipe()
	check(t, err)
	check(t, p.Start())
	_, err = io.ReadFull(rows, make([]byte, 100))
	check(t, err)
	rows.Close()
	p.wantEnd(exitDone, "")
}

func TestAFullDiskLeavesTheOldOutputWhole(t *testing.T) {
	p := newProcess(t)
	p.Path, p.Args = "/bin/sh", []string{"sh", "-c", "ulimit -f 8; exec impugen generate --model model -n 5000 -o out"}
	check(t, p.Start())
	p.wantEnd(exitFailed, "impugen: cannot write out: file too large\n")
}
