package kernel

import (
	"fmt"
	"os"
	"strings"
	"sync"
)

//go:generate go run -C gen . ..

// instructionSet is every routine, for one kind of CPU.
type instructionSet struct {
	name       string
	lanes      int // floats in a vector
	panelWidth int // columns in a product's tile

	product, transpose, gather, scatter routine

	// A set that rounds has a product for factors of two terms in each word, and the routines that make one kind of them.
	foldedProduct                 routine
	fold                          routine // to bfloat16
	quantiseRows, quantiseColumns routine // to 16-bit integers

	duplicate, combine, multiply, clamp, exp, log routine
	silu, siluBackward, swiGLU, swiGLUBackward    routine
	adamW                                         routine

	addColumn, sumRows, sumColumns, sumSquares routine
	layerNorm, layerNormBackward, observe      routine

	softmaxColumns, mixturePosterior, mixtureGradient, mixtureCDF routine
}

const forceVariable = "IMPUGEN_KERNEL"

var selection = sync.OnceValues(func() (*instructionSet, error) {
	return choose(os.Getenv(forceVariable))
})

// choose returns the set with that name, or the fastest one for an empty name.
func choose(name string) (*instructionSet, error) {
	sets := supported()
	if name == "" {
		return sets[0], nil
	}
	var names []string
	for _, set := range sets {
		if set.name == name {
			return set, nil
		}
		names = append(names, set.name)
	}
	return nil, fmt.Errorf("%s is %q, but this CPU runs only: %s", forceVariable, name, strings.Join(names, ", "))
}

// Check returns an error if IMPUGEN_KERNEL names an instruction set that this CPU cannot run.
// NewDevice, Pack and InstructionSet panic with the same error.
func Check() error {
	_, err := selection()
	return err
}

func chosen() *instructionSet {
	set, err := selection()
	if err != nil {
		panic(err)
	}
	return set
}

// InstructionSet names the routines in use: go, avx2, avx2int16, avx512, avx512bf16, amx or neon.
func InstructionSet() string { return chosen().name }

// Rounds says whether those routines round a product's factors to 16 bits.
func Rounds() bool { return chosen().rounds(0) }
