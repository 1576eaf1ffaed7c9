package cuda

import (
	"reflect"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// An Operation is the struct that a kernel takes. The matrices that it writes have the tag cuda:"out".
type Operation interface {
	launch() launch
}

type launch struct {
	kernel                  string
	blocks, threads, shared int
}

// A Program is operations that act as if run in order. Those that share no memory may overlap.
type Program []node

// A node is one launch of a kernel, for any number of problems.
type node struct {
	launch
	problems      []Operation
	reads, writes []Matrix
}

// Then returns the program with more operations, none of which may need another's result.
// Those of one kernel share a launch, which saves time and fills the GPU.
func (p Program) Then(operations ...Operation) Program {
	var nodes []node
	for _, operation := range operations {
		l := operation.launch()
		if l.blocks == 0 {
			continue
		}
		k := slices.IndexFunc(nodes, func(n node) bool { return n.kernel == l.kernel })
		if k < 0 {
			k, nodes = len(nodes), append(nodes, node{launch: l})
		}
		n := &nodes[k]
		n.blocks, n.threads = max(n.blocks, l.blocks), max(n.threads, l.threads)
		n.problems = append(n.problems, operation)
		n.note(reflect.ValueOf(operation))
	}
	return slices.Concat(p, nodes)
}

// note lists the matrices of a struct.
func (n *node) note(fields reflect.Value) {
	for field, value := range fields.Fields() {
		switch m := value.Interface().(type) {
		case Matrix:
			if field.Tag.Get("cuda") == "out" {
				n.writes = append(n.writes, m)
			} else {
				n.reads = append(n.reads, m)
			}
		case Attention, Scores:
			n.note(value)
		}
	}
}

func (n *node) conflicts(other *node) bool {
	meet := func(some, others []Matrix) bool {
		return slices.ContainsFunc(some, func(m Matrix) bool { return slices.ContainsFunc(others, m.overlaps) })
	}
	return meet(n.writes, other.reads) || meet(n.reads, other.writes) || meet(n.writes, other.writes)
}

// dependencies lists, for each node, the fewest earlier ones that it must wait for.
func (p Program) dependencies() [][]int {
	direct, ancestors := make([][]int, len(p)), make([]bitset.BitSet, len(p))
	for k := range p {
		for earlier := k - 1; earlier >= 0; earlier-- {
			if !ancestors[k].Test(uint(earlier)) && p[k].conflicts(&p[earlier]) {
				direct[k] = append(direct[k], earlier)
				ancestors[k].Set(uint(earlier)).InPlaceUnion(&ancestors[earlier])
			}
		}
	}
	return direct
}
