package kernel

// supported lists the instruction sets that this CPU runs, fastest first.
func supported() []*instructionSet { return []*instructionSet{&reference} }
