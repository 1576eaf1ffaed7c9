// Package kernel holds the matrix products and row operations that the models spend their time in.
// It is Go and generated Go assembly, so it needs no cgo.
//
// # Guarantees
//
//   - Results do not depend on the number of threads, nor on which other rows or cases share a batch.
//   - Nothing is allocated once each thread's scratch space has grown to fit.
//   - Shapes and sparse indices are checked before assembly runs. A mismatch panics on the caller.
//   - Tiny values become zero before they can turn into denormals, which slow some CPUs greatly.
//   - Exp's relative error is under 3·10⁻⁷, and Log's error is under 2·10⁻⁷·(1 + |ln x|).
//
// avx512bf16 and amx round a product's factors to bfloat16 (ties to even) and sum in float32, unless the
// product is Exact. They pair terms half the depth apart, so padding with zeros changes the last bits.
// avx2int16 rounds the same factors to 16-bit integers, as quantise.go describes.
//
// # Adding a routine
//
//  1. Add a field to instructionSet in set.go, and the plain Go version to reference.
//  2. Write the routine once in gen, list it in gen/main.go, and run go generate.
//  3. Add the Device method, which checks the shapes and says how the work may be split.
//  4. Add an entry to operations in operations_test.go, which compares every set with the reference.
//
// A new instruction set implements the machine interface in gen/machine.go. The one routine of amx
// that avx512bf16 lacks is written by hand, since its registers are not vectors.
//
// # Testing every set
//
// go test covers the sets that this CPU has. On x86-64 Debian 12 or later, these commands emulate
// the others but amx, and fail if the generated files are out of date. The download is about 250 MB.
//
//	sudo apt-get install qemu-user genisoimage cpio
//	export IMPUGEN_EMULATOR=/tmp/impugen-emulator
//	internal/kernel/emulator/fetch.sh "$IMPUGEN_EMULATOR"
//	internal/kernel/check.sh
package kernel
