package kernel

import (
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// beforeAWall returns floats that end where an unreadable page begins.
func beforeAWall(t *testing.T, floats int) []float32 {
	size := roundUp(4*floats, os.Getpagesize())
	memory, err := unix.Mmap(-1, 0, size+os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		err = unix.Mprotect(memory[size:], unix.PROT_NONE)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	return unsafe.Slice((*float32)(unsafe.Pointer(&memory[size-4*floats])), floats)
}

// A read past the end changes no value, so only a fault can show it.
func TestNothingIsReadPastTheEnd(t *testing.T) {
	eachSet(t, func(t *testing.T, set *instructionSet) {
		for _, op := range slices.Concat(operations, products(5)) {
			for _, shape := range [][2]int{{7, 17}, {17, 6}} {
				f := newFixture(shape[0], shape[1])
				f.margin, f.allocate = 0, func(floats int) []float32 { return beforeAWall(t, floats) }
				op.prepare(newDevice(set, 1), f)()
			}
		}
	})
}
