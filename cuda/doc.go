// Package cuda lets a program use an NVIDIA GPU, by setting FitOptions.Device to "cuda". Import it for its effect alone:
//
//	import _ "github.com/impugen/impugen/cuda"
//
// It needs no cgo, and loads the driver only once a GPU is asked for. It does link the program to the
// system's C library, so it is a package of its own. It does nothing on any system but Linux on x86-64,
// nor under the build tag nocuda.
package cuda
