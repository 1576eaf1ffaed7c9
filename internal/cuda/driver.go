package cuda

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/fault"
)

// A Library calls the driver's function of a name, and returns its status.
type Library func(name string, arguments ...uintptr) int32

// Load opens the driver. The public package cuda sets it, so that other programs can stay static.
var Load func() (Library, error)

//go:embed kernels.ptx
var kernels string

// The statuses that have a message of their own.
const outOfMemory, noDevice = 2, 100

const (
	leastVersion    = 12000 // of CUDA
	leastCapability = 8     // which brought bfloat16

	capabilityAttribute = 75
	mostSharedAttribute = 8
)

// A handle is any of the driver's objects.
type handle = uintptr

// gpu is the first card that the driver shows. It lasts as long as the process.
type gpu struct {
	library         Library
	name            string
	memory          uint64
	context, module handle
}

var theGPU = sync.OnceValues(func() (*gpu, error) {
	if Load == nil {
		return nil, fault.WithHint(errors.New("this program was built without CUDA, which needs Linux on x86-64"), "%v", fault.Text{
			Command: "on such a system, build it without the tag nocuda",
			Go:      `on such a system, import _ "github.com/impugen/impugen/cuda"`,
		})
	}
	library, err := Load()
	if err != nil {
		return nil, unusable("there is no NVIDIA driver (%v)", err)
	}
	g := &gpu{library: library}
	return g, g.start()
})

func unusable(format string, arguments ...any) error {
	return fault.WithHint(fmt.Errorf(format, arguments...),
		"CUDA needs an NVIDIA GPU from the Ampere series on, with driver 525 or later; leave out %v to use the CPU", fault.Device)
}

// Name returns the name of the GPU, or says what is missing.
func Name() (string, error) {
	g, err := theGPU()
	if err != nil {
		return "", err
	}
	return g.name, nil
}

func (g *gpu) start() error {
	var version, card, capability int32
	var name [128]byte
	d := &Device{gpu: g}
	d.call("cuInit", 0)
	d.call("cuDriverGetVersion", &version)
	d.call("cuDeviceGet", &card, 0)
	d.call("cuDeviceGetName", &name, len(name), card)
	d.call("cuDeviceGetAttribute", &capability, capabilityAttribute, card)
	d.call("cuDeviceTotalMem_v2", &g.memory, card)
	g.name = string(bytes.TrimRight(name[:], "\x00"))
	switch {
	case d.err != nil:
		return unusable("%v", d.err)
	case version < leastVersion:
		return unusable("the NVIDIA driver is too old: it has CUDA %d.%d", version/1000, version%1000/10)
	case capability < leastCapability:
		return unusable("the GPU, %s, is too old: it has no bfloat16", g.name)
	}
	d.call("cuDevicePrimaryCtxRetain", &g.context, card)
	d.call("cuModuleLoadData", &g.module, text(kernels))
	return d.err
}

// text is a C string.
func text(s string) []byte { return append([]byte(s), 0) }

// call takes integers, pointers and slices.
func (g *gpu) call(name string, arguments ...any) error {
	words := make([]uintptr, len(arguments))
	for i, argument := range arguments {
		switch value := reflect.ValueOf(argument); {
		case value.CanInt():
			words[i] = uintptr(value.Int())
		case value.CanUint():
			words[i] = uintptr(value.Uint())
		default:
			words[i] = value.Pointer()
		}
	}
	runtime.LockOSThread() // a context belongs to a thread
	defer runtime.UnlockOSThread()
	if g.context != 0 {
		g.library("cuCtxSetCurrent", g.context)
	}
	status := g.library(name, words...)
	runtime.KeepAlive(arguments)
	return g.explain(name, status)
}

func (g *gpu) explain(name string, status int32) error {
	switch status {
	case 0:
		return nil
	case noDevice:
		return errors.New("the NVIDIA driver finds no GPU")
	case outOfMemory:
		return fault.WithHint(fmt.Errorf("the GPU, %s, has run out of its %s of memory", g.name, humanize.IBytes(g.memory)),
			"close other programs that use it, set a smaller batch or width in %v, or leave out %v", fault.Settings, fault.Device)
	}
	return fmt.Errorf("the NVIDIA driver failed in %s, with CUDA error %d", name, status)
}
