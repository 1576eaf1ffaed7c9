package arrow

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/impugen/impugen/internal/fault"
)

const maxBatchBytes = 512 << 20

var (
	errDamaged   = errors.New("the data is damaged")
	errBatchSize = fmt.Errorf("a batch of rows unpacks to more than %d MiB, which is the limit", maxBatchBytes>>20)
)

// unreadable explains why a file did not open. The library has no error value for this one sound type that it lacks.
func unreadable(what string, err error) error {
	if strings.Contains(err.Error(), "integers with more than 64 bits") {
		return fault.WithHint(errors.New("a column has 128-bit integers, which are no standard type of Arrow"), "in Polars, cast it to Int64 or Decimal(38, 0)")
	}
	return fmt.Errorf("%s: %w", what, err)
}

// A budget is an allocator that stops a small file from unpacking into all of memory.
// An allocator has no way to refuse but to panic.
type budget struct{ spent atomic.Int64 }

func (b *budget) spend(size int) {
	if b.spent.Add(int64(max(0, min(size, maxBatchBytes+1)))) > maxBatchBytes {
		panic(errBatchSize)
	}
}

func (b *budget) Allocate(size int) []byte {
	b.spend(size)
	return heap.Allocate(size)
}

func (b *budget) Reallocate(size int, old []byte) []byte {
	b.spend(size - len(old))
	return heap.Reallocate(size, old)
}

func (*budget) Free([]byte) {}

// recoverAs turns a panic into an error: the library panics on much of the bad data that it meets.
func recoverAs(err *error, what string) {
	switch cause := recover().(type) {
	case nil:
	case error:
		if *err = fmt.Errorf("%s: %w", what, cause); errors.Is(cause, errBatchSize) {
			*err = errBatchSize
		}
	default:
		*err = fmt.Errorf("%s: %v", what, cause)
	}
}
