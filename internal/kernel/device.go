package kernel

// Device runs operations on a fixed number of threads. One goroutine at a time may use it.
type Device struct {
	set    *instructionSet
	pool   *pool // nil on one thread
	thread int

	// Jobs and their arguments live here so that no call allocates.
	split   splitJob
	product productJob
	call    operands

	panels, left, folded, padded, sums Matrix // scratch space
}

// Job is work made of independent tasks.
type Job interface {
	// Run does one task. serial is a one-thread Device that belongs to the calling thread.
	Run(task int, serial *Device)
}

// NewDevice returns a Device with that many threads, the caller's among them.
// With one thread it starts no goroutine and needs no Close.
func NewDevice(threads int) *Device {
	return newDevice(chosen(), threads)
}

func newDevice(set *instructionSet, threads int) *Device {
	d := &Device{set: set}
	if threads > 1 {
		d.pool = newPool(set, threads)
	}
	return d
}

// Thread numbers, from 0, the thread that a task's Device belongs to, so that a Job can keep buffers for each.
func (d *Device) Thread() int { return d.thread }

// Close stops the Device's goroutines. Any later work runs on the caller.
func (d *Device) Close() {
	if d.pool != nil {
		d.pool.close()
		d.pool = nil
	}
}

// Each runs job's tasks 0 to tasks-1 and waits for them. Tasks start roughly in order, on any thread.
// A task's panic is raised again on the caller.
func (d *Device) Each(tasks int, job Job) {
	if d.pool != nil {
		d.pool.run(tasks, job)
		return
	}
	for task := range tasks {
		job.Run(task, d)
	}
}

// A few tasks for each thread even out cores that are slow or busy.
const tasksPerThread = 4

// tasksFor returns how many tasks to cut work into, so that none is smaller than least.
func (d *Device) tasksFor(work, least int) int {
	if d.pool == nil {
		return 1
	}
	return max(1, min(work/least, tasksPerThread*d.pool.threads))
}
