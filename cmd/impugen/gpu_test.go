package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/impugen/impugen/internal/cuda/cudatest"
)

func TestCommandsOnTheGPU(t *testing.T) {
	cudatest.Need(t)
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/gpu.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Setenv("LD_LIBRARY_PATH", os.Getenv("LD_LIBRARY_PATH"))
			return os.WriteFile(filepath.Join(env.WorkDir, "people.csv"), []byte(people()), 0o600)
		},
	})
}
