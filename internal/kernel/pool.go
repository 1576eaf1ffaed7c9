package kernel

import (
	"runtime"
	"sync/atomic"
)

// A waiting thread polls for roughly 100 µs before it parks: longer than the gap between two
// operations of a step, and about what it costs to wake it.
const (
	spinRounds    = 32
	pollsPerRound = 8192
)

// pool deals tasks out to its threads in turn, so that what a task left in a core's cache is there for
// its like in the next job. A thread that has none left takes the others', so one that is slow to wake delays nothing.
type pool struct {
	threads int
	caller  *Device
	wake    chan struct{}
	done    chan struct{}

	// job and tasks may be read only by a thread that holds an unfinished task.
	job   Job
	tasks int

	failure atomic.Pointer[any] // the first panic of a task

	unclaimed  []counter // by thread
	unfinished counter
	jobs       counter // so far
	parked     counter
}

// counter is padded so that polling one does not slow writes to another.
type counter struct {
	_ [128]byte
	atomic.Int64
}

func newPool(set *instructionSet, threads int) *pool {
	p := &pool{
		threads:   threads,
		unclaimed: make([]counter, threads),
		caller:    newDevice(set, 1),
		wake:      make(chan struct{}, threads-1),
		done:      make(chan struct{}, 1),
	}
	for thread := 1; thread < threads; thread++ {
		go p.serve(&Device{set: set, thread: thread})
	}
	return p
}

func (p *pool) close() { close(p.wake) }

func (p *pool) run(tasks int, job Job) {
	if tasks <= 1 {
		p.caller.Each(tasks, job)
		return
	}
	p.job, p.tasks = job, tasks
	p.unfinished.Store(int64(tasks))
	for thread := range min(tasks, p.threads) {
		p.unclaimed[thread].Store(int64(p.dealtTo(thread)))
	}
	p.jobs.Add(1)
	for range min(int64(tasks-1), p.parked.Load()) {
		signal(p.wake)
	}
	p.work(p.caller)
	for !p.unfinished.spinUntil(0, true) {
		<-p.done
	}
	failure := p.failure.Swap(nil)
	if failure != nil {
		panic(*failure)
	}
}

func (p *pool) dealtTo(thread int) int { return ceilDiv(p.tasks-thread, p.threads) }

func (p *pool) serve(serial *Device) {
	for open := true; open; {
		seen := p.jobs.Load()
		p.work(serial)
		if p.jobs.spinUntil(seen, false) {
			continue
		}
		p.parked.Add(1)
		if p.jobs.Load() == seen {
			_, open = <-p.wake
		}
		p.parked.Add(-1)
	}
}

// work runs tasks until none is left to claim.
func (p *pool) work(serial *Device) {
	for k := range p.threads {
		owner := (serial.thread + k) % p.threads
		unclaimed := &p.unclaimed[owner]
		for left := unclaimed.Load(); left > 0; left = unclaimed.Load() {
			if !unclaimed.CompareAndSwap(left, left-1) {
				continue
			}
			p.runTask(owner+(p.dealtTo(owner)-int(left))*p.threads, serial)
			if p.unfinished.Add(-1) == 0 && serial != p.caller {
				signal(p.done)
			}
		}
	}
}

// runTask keeps a panic for the caller, which can recover from it where a worker cannot.
func (p *pool) runTask(task int, serial *Device) {
	defer func() {
		value := recover()
		if value != nil {
			failure := value // a copy, so that only a panic allocates
			p.failure.CompareAndSwap(nil, &failure)
		}
	}()
	p.job.Run(task, serial)
}

// spinUntil waits briefly for c to equal a value, or not to, and reports whether that happened.
func (c *counter) spinUntil(value int64, equal bool) bool {
	for range spinRounds {
		for range pollsPerRound {
			if (c.Load() == value) == equal {
				return true
			}
		}
		runtime.Gosched()
	}
	return false
}

// signal leaves a token unless the channel is full. A stale token only causes one more poll.
func signal(tokens chan struct{}) {
	select {
	case tokens <- struct{}{}:
	default:
	}
}
