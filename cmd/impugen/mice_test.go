package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMice needs R with mice. Only outside CI does it skip without them.
func TestMice(t *testing.T) {
	if os.Getenv("CI") != "true" && exec.Command("Rscript", "-e", `find.package("mice")`).Run() != nil {
		t.Skip("R with mice is not installed")
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/mice.txtar"},
		Setup: func(env *testscript.Env) error {
			return os.WriteFile(filepath.Join(env.WorkDir, "people.csv"), []byte(people()), 0o600)
		},
	})
}
