// Package cuda runs matrix products and row operations on an NVIDIA GPU. It needs the driver and
// nothing else, since the kernels are embedded as PTX, which the driver compiles for the card.
//
// Operations are recorded in a [Program], and compiled once into a [Graph] that is launched for every
// batch. A [Feed] brings each batch over while the last is still being worked on.
//
// # Guarantees
//
//   - On one kind of card and driver, results repeat bit for bit.
//   - A row's results do not depend on which other rows share its batch.
//   - A [Device] keeps its first error, and does nothing after it.
//
// # Adding a kernel
//
//  1. Write a struct with a run method in kernels/, and give it to KERNEL.
//  2. Write a Go struct with the same fields, and make it an [Operation].
//  3. Run go generate.
//
// # Testing
//
// go test skips what needs a GPU if there is none. emulator/test.sh runs the quick ones of those tests on the CPU,
// with a stand-in for the driver that is built from the kernels' own source. That checks their arithmetic and the
// order of a graph. Only a card can show a race within a kernel, or its speed.
package cuda

//go:generate ./generate.sh
