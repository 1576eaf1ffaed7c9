package kernel

import (
	"math"
	"os"
)

// Bochs 3.0 reads the upper half of VCVTNE2PS2BF16's result from beyond its source. So there, and only there,
// the second term of each pair is rounded in Go.
func init() {
	if os.Getenv("IMPUGEN_EMULATED") == "" {
		return
	}
	avx512bf16.fold = func(o *operands) {
		kept := o.highMask
		o.highMask = 0
		foldAVX512(o)
		for i := range o.rows {
			words := o.row(0, i)
			for j, x := range o.row(2, i) {
				bits := math.Float32bits(x)
				rounded := bits + 0x7fff + bits>>16&1
				words[j] = math.Float32frombits(math.Float32bits(words[j]) | rounded&kept)
			}
		}
	}
}
