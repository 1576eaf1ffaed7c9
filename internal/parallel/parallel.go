// Package parallel runs independent tasks side by side.
package parallel

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/impugen/impugen/internal/fault"
)

// Each calls task for every index below n, on at most so many threads. It starts no
// more once the context is done, which the caller must check. The error is a task's panic.
func Each(ctx context.Context, threads, n int, task func(i int)) error {
	var group errgroup.Group
	group.SetLimit(threads)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			task(i)
			return nil
		})
	}
	return group.Wait()
}

// For is Each for work that is too brief to interrupt. No threads count as one, and a task's panic is the caller's.
func For(threads, n int, task func(i int)) {
	if err := Each(context.Background(), max(threads, 1), n, task); err != nil {
		panic(err)
	}
}

// Blocks is For for many small tasks, such as the rows of a table.
func Blocks(threads, n int, task func(i int)) {
	const size = 256
	For(threads, (n+size-1)/size, func(block int) {
		for i := block * size; i < min((block+1)*size, n); i++ {
			task(i)
		}
	})
}

// All is For for tasks that differ.
func All(threads int, tasks ...func()) { For(threads, len(tasks), func(i int) { tasks[i]() }) }
