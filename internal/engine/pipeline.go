package engine

import (
	"context"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/method"
)

// A job is the work on one batch of rows. Its chunks run side by side, with
// each other and with those of other jobs. Jobs finish in order.
type job struct {
	rows   int
	chunk  func(index, start, end int) error
	finish func() error

	running sync.WaitGroup
}

func chunkCount(rows int) int { return (rows + method.BatchRows - 1) / method.BatchRows }

type pipeline struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	threads chan struct{} // holds a token for each running chunk
	started chan *job
	held    *semaphore.Weighted // bounds the jobs in memory
}

// runJobs takes jobs from next until io.EOF. Making one job, running chunks and
// finishing an earlier job all overlap, and few jobs are held at a time.
func runJobs(ctx context.Context, threads int, next func() (*job, error)) error {
	const jobsHeld = 3 // of those that keep every thread busy; more if they are smaller
	p := pipeline{
		threads: make(chan struct{}, threads),
		started: make(chan *job, jobsHeld*threads),
		held:    semaphore.NewWeighted(int64(jobsHeld * threads)),
	}
	p.ctx, p.cancel = context.WithCancelCause(ctx)
	defer p.cancel(nil)
	var finisher sync.WaitGroup
	finisher.Go(p.finishAll)
	p.try(func() error { return p.startAll(next) })
	close(p.started)
	finisher.Wait()
	return context.Cause(p.ctx)
}

func (p *pipeline) startAll(next func() (*job, error)) error {
	for p.ctx.Err() == nil {
		j, err := next()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		if err := p.held.Acquire(p.ctx, p.weight(j)); err != nil {
			return err
		}
		for i := range chunkCount(j.rows) {
			p.startChunk(j, i)
		}
		p.started <- j
	}
	return nil
}

func (p *pipeline) startChunk(j *job, i int) {
	p.threads <- struct{}{}
	j.running.Go(func() {
		p.try(func() error { return j.chunk(i, i*method.BatchRows, min((i+1)*method.BatchRows, j.rows)) })
		<-p.threads
	})
}

func (p *pipeline) finishAll() {
	for j := range p.started {
		j.running.Wait()
		p.try(j.finish)
		p.held.Release(p.weight(j))
	}
}

func (p *pipeline) weight(j *job) int64 { return int64(min(chunkCount(j.rows), cap(p.threads))) }

// try does work unless the pipeline has stopped, and stops it on an error or a panic.
func (p *pipeline) try(work func() error) {
	if p.ctx.Err() != nil {
		return
	}
	if err := recovered(work); err != nil {
		p.cancel(err)
	}
}

func recovered(work func() error) (err error) {
	defer fault.Recover(&err)
	return work()
}

// maxThreads bounds the memory that a mistyped count can claim.
const maxThreads = 256

// ThreadCount takes 0 for all cores.
func ThreadCount(asked int) int {
	if asked <= 0 {
		asked = runtime.GOMAXPROCS(0)
	}
	return min(asked, maxThreads)
}
