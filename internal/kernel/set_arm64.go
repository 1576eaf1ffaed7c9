package kernel

// supported lists the instruction sets that this CPU runs, fastest first. Go requires NEON on arm64.
func supported() []*instructionSet { return []*instructionSet{&neon, &reference} }
