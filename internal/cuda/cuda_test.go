package cuda

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/impugen/impugen/internal/fault"
)

func TestTheEmbeddedKernelsAreThoseOfTheSource(t *testing.T) {
	names, _ := filepath.Glob("kernels/*")
	digest := sha256.New()
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		digest.Write(source)
	}
	if !strings.Contains(kernels, fmt.Sprintf("// Sources: %x\n", digest.Sum(nil))) {
		t.Error("kernels.ptx is out of date: run go generate")
	}
}

func TestANodeWaitsOnlyForThoseThatShareItsMemory(t *testing.T) {
	matrix := func(k uint64) Matrix {
		return Matrix{address: 1024 * k, rows: 4, cols: 8, stride: 8, Precision: Float32}
	}
	a, b, c, d := matrix(1), matrix(2), matrix(3), matrix(4)
	p := Program{}.
		Then(Copy{To: b, From: a}).
		Then(Copy{To: c, From: a}).
		Then(Copy{To: d, From: b.Row(3)}).
		Then(Copy{To: a, From: d}) // overwrites what the first two read
	if got, want := p.dependencies(), [][]int{nil, nil, {0}, {2, 1}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the dependencies are %v, want %v", got, want)
	}
}

func TestAnUnusableDriverSaysWhatIsMissing(t *testing.T) {
	for want, library := range map[string]Library{
		"finds no GPU":      func(string, ...uintptr) int32 { return noDevice },
		"driver is too old": func(string, ...uintptr) int32 { return 0 },
		"CUDA error 999":    func(string, ...uintptr) int32 { return 999 },
	} {
		err := (&gpu{library: library}).start()
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(fault.Hint(err), "driver 525") {
			t.Errorf("got %v, want %q with a hint", err, want)
		}
	}
}
