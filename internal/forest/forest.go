// Package forest grows extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).
// A leaf holds whatever numbers its caller wants, so one forest serves for means and for distributions.
package forest

import (
	"errors"
	"iter"
	"math"
)

// A Forest is its trees, one after another, in a form that a model file can hold:
//
//	tree   its length, then a node
//	split  feature, threshold, the length of the left node, the left node, the right node
//	leaf   −1, a count, so many values
type Forest []float32

const (
	leafMark  = -1
	splitSize = 3
	leafSize  = 2
)

// Leaves yields the values of the leaf that x reaches in each tree, with the tree's number.
func (f Forest) Leaves(x []float32) iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		for tree, rest := 0, f; len(rest) > 0; tree++ {
			if !yield(tree, rest[1:].leaf(x)) {
				return
			}
			rest = rest[1+int(rest[0]):]
		}
	}
}

func (f Forest) leaf(x []float32) []float32 {
	at := 0
	for f[at] != leafMark {
		at += splitSize + int(f[at+2])*above(x[int(f[at])], f[at+1])
	}
	return f[at+leafSize:][:int(f[at+1])]
}

// above is 1 if x exceeds a threshold, and otherwise 0. The CPU could not predict a branch here.
func above(x, threshold float32) int { return int(math.Float32bits(threshold-x) >> 31) }

var errDamaged = errors.New("a forest is damaged")

// Check reports whether a Forest from a file is safe to use with so many features, and has only valid values.
func (f Forest) Check(features int, valid func(value float32) bool) error {
	for len(f) > 0 {
		if !isIndex(f[0], len(f)) || !f[1:][:int(f[0])].isNode(features, valid, 0) {
			return errDamaged
		}
		f = f[1+int(f[0]):]
	}
	return nil
}

func (f Forest) isNode(features int, valid func(float32) bool, depth int) bool {
	if len(f) < splitSize || depth > maxDepth {
		return false
	}
	if f[0] == leafMark {
		for _, value := range f[leafSize:] {
			if !valid(value) {
				return false
			}
		}
		return f[1] == float32(len(f)-leafSize)
	}
	children := f[splitSize:]
	if !isIndex(f[0], features) || !isIndex(f[2], len(children)) {
		return false
	}
	left, right := children[:int(f[2])], children[int(f[2]):]
	return left.isNode(features, valid, depth+1) && right.isNode(features, valid, depth+1)
}

func isIndex(x float32, size int) bool { return x >= 0 && x < float32(size) && x == float32(int(x)) }
