package random

import (
	"slices"
	"testing"
)

func TestShuffleIsAPermutation(t *testing.T) {
	for _, size := range []uint64{1, 2, 3, 64, 1000} {
		var got []uint64
		for n := range size {
			got = append(got, Shuffle(n, size, 5))
		}
		if size > 3 && slices.IsSorted(got) {
			t.Errorf("%d numbers kept their order", size)
		}
		if slices.Sort(got); len(slices.Compact(got)) != int(size) || got[size-1] != size-1 {
			t.Errorf("%d numbers became %v", size, got)
		}
	}
}

func TestAKeyRestartsItsStream(t *testing.T) {
	stream := New(Key(1, 2))
	first := stream.Uint64()
	if stream.Reset(Key(1, 2)); stream.Uint64() != first {
		t.Error("one key gave two streams")
	}
	if stream.Reset(Key(2, 1)); stream.Uint64() == first {
		t.Error("the order of a key's parts made no difference")
	}
}
