package cuda

import (
	"reflect"
	"unsafe"
)

// A Graph is a compiled Program, which the host launches with one call.
type Graph struct {
	device     *Device
	executable handle
}

// kernelNode is the driver's CUDA_KERNEL_NODE_PARAMS_v1.
type kernelNode struct {
	function    handle
	grid, block [3]uint32
	shared      uint32
	arguments   **uint64
	_           uintptr
}

// Compile makes a CUDA graph of a program.
func (d *Device) Compile(p Program) *Graph {
	graph, handles := d.create("cuGraphCreate", "cuGraphDestroy", 0), make([]handle, len(p))
	for k, earlier := range p.dependencies() {
		n, after := &p[k], make([]handle, len(earlier))
		for i, e := range earlier {
			after[i] = handles[e]
		}
		parameters := &kernelNode{
			function:  d.function(n.launch),
			grid:      [3]uint32{uint32(n.blocks), uint32(len(n.problems)), 1},
			block:     [3]uint32{uint32(n.threads), 1, 1},
			shared:    uint32(n.shared),
			arguments: new(new(Constants(d, bytesOf(n.problems)).address)),
		}
		d.call("cuGraphAddKernelNode", &handles[k], graph, after, len(after), parameters)
	}
	return &Graph{d, d.create("cuGraphInstantiateWithFlags", "cuGraphExecDestroy", graph, 0)}
}

func (d *Device) function(l launch) (function handle) {
	d.call("cuModuleGetFunction", &function, d.gpu.module, text(l.kernel))
	if l.shared > 0 {
		d.call("cuFuncSetAttribute", function, mostSharedAttribute, l.shared)
	}
	return function
}

// bytesOf lays problems out as an array. Go pads a struct as C++ does.
func bytesOf(problems []Operation) []byte {
	kind := reflect.TypeOf(problems[0])
	array := reflect.MakeSlice(reflect.SliceOf(kind), 0, len(problems))
	for _, problem := range problems {
		array = reflect.Append(array, reflect.ValueOf(problem))
	}
	return unsafe.Slice((*byte)(array.UnsafePointer()), len(problems)*int(kind.Size()))
}

// Launch adds the graph to the Device's work.
func (g *Graph) Launch() { g.device.call("cuGraphLaunch", g.executable, g.device.stream) }
