package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
			return os.WriteFile(filepath.Join(env.WorkDir, "survey.csv"), []byte(survey()), 0o600)
		},
	})
}

// survey has a slope of 2, and spells its gaps 999, ? and as a blank, none of which R takes for a gap.
func survey() string {
	r := rand.New(rand.NewPCG(3, 4))
	text := "score,hours,sleep,city\n"
	for i := range 120 {
		hours := 20 + 4*r.NormFloat64()
		cells := []string{
			fmt.Sprintf("%.1f", 2*hours+r.NormFloat64()),
			fmt.Sprintf("%.1f", hours),
			fmt.Sprintf("%.1f", 7+r.NormFloat64()),
			[]string{"Lyon", "Oslo", "Pune"}[r.IntN(3)],
		}
		if gap := i % 10; gap < 3 {
			cells[1+gap] = []string{"999", "?", ""}[gap]
		}
		text += strings.Join(cells, ",") + "\n"
	}
	return text
}
