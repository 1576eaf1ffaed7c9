//go:build !amd64 && !arm64

package kernel

// supported lists the instruction sets that this CPU runs, fastest first.
func supported() []*instructionSet { return []*instructionSet{&reference} }
