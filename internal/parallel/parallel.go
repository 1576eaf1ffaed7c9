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
