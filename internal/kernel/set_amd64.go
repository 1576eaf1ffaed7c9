package kernel

import "golang.org/x/sys/cpu"

var avx2int16 = func() instructionSet {
	set := avx2
	set.name, set.foldedProduct = "avx2int16", quantisedProductAVX2
	set.quantiseRows, set.quantiseColumns = quantiseRowsAVX2, quantiseColumnsAVX2
	return set
}()

var avx512bf16 = func() instructionSet {
	set := avx512
	set.name, set.fold, set.foldedProduct = "avx512bf16", foldAVX512, foldedProductAVX512
	return set
}()

var amx = func() instructionSet {
	set := avx512bf16
	set.name, set.foldedProduct = "amx", foldedProductAMX
	return set
}()

// supported lists the instruction sets that this CPU runs, fastest first.
func supported() []*instructionSet {
	var sets []*instructionSet
	x := &cpu.X86
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL {
		switch {
		case !x.HasAVX512BF16 || !x.HasAVX512BW:
			sets = append(sets, &avx512)
		case x.HasAMXBF16: // such cores put their bfloat16 speed in AMX, and gain nothing from VDPBF16PS
			if permitTiles() {
				sets = append(sets, &amx)
			}
			sets = append(sets, &avx512, &avx512bf16)
		default:
			sets = append(sets, &avx512bf16, &avx512)
		}
	}
	if x.HasAVX2 && x.HasFMA {
		sets = append(sets, &avx2int16, &avx2)
	}
	return append(sets, &reference)
}
