package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"impugen": main}) }

// TestScripts runs testdata/script. Each script starts with people.csv in its folder.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			return os.WriteFile(filepath.Join(env.WorkDir, "people.csv"), []byte(people()), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus, "notemp": wantNoTemporaryFile},
	})
}

// people has 60 rows, with 6 gaps in age, 4 in city and 1 in id.
func people() string {
	r, text := rand.New(rand.NewPCG(1, 2)), "id,age,city,income\n"
	for i := range 60 {
		id, age, city := strconv.Itoa(1001+i), strconv.Itoa(20+r.IntN(50)), []string{"Lyon", "Oslo", "Pune"}[r.IntN(3)]
		if i%10 == 3 {
			age = ""
		}
		if i%15 == 7 {
			city = ""
		}
		if i == 30 {
			id = ""
		}
		text += fmt.Sprintf("%s,%s,%s,%.2f\n", id, age, city, 1000+4000*r.Float64())
	}
	return text
}

// wantStatus is "status N COMMAND...". A failure must be one line and at most a hint.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	var lines []string
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		if !strings.HasPrefix(line, "note: ") && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "hint: ") {
			lines = append(lines, line)
		}
	}
	if len(lines) != 1 || !strings.HasPrefix(lines[0], "impugen: ") || strings.Contains(lines[0], "internal error") {
		ts.Fatalf("want one clear error, got %q", lines)
	}
}

func wantNoTemporaryFile(ts *testscript.TestScript, _ bool, _ []string) {
	if left := temporaryFiles(ts.MkAbs(".")); len(left) > 0 {
		ts.Fatalf("left behind: %q", left)
	}
}

func temporaryFiles(folder string) []string {
	names, _ := filepath.Glob(filepath.Join(folder, ".impugen-*"))
	return names
}
