package kernel

const (
	leastTaskElements = 16 << 10
	columnGrain       = 32 // whole cache lines, so that no two tasks write to one
)

// splitJob runs a routine on bands of rows or of columns. No routine's results depend on the bands.
type splitJob struct {
	operands
	routine  routine
	byColumn bool
	band     int
}

// over starts an operation on matrices of one shape. byRows, byColumns or byElements finishes it.
func (d *Device) over(mode Mode, matrices ...Matrix) *operands {
	return d.split.over(mode, matrices...)
}

func (d *Device) byRows(r routine, o *operands) {
	d.inBands(r, false, d.tasksFor(o.rows*o.cols, leastTaskElements))
}

func (d *Device) byColumns(r routine, o *operands) {
	d.inBands(r, true, d.tasksFor(o.rows*o.cols, leastTaskElements))
}

// byElements is for a routine that treats all elements alike. Contiguous matrices become one long
// row, which has only one ragged end.
func (d *Device) byElements(r routine, o *operands) {
	for i := range o.count {
		if o.rows > 1 && o.matrix[i].Stride != o.cols {
			d.byRows(r, o)
			return
		}
	}
	o.rows, o.cols = 1, o.rows*o.cols
	d.byColumns(r, o)
}

func (d *Device) inBands(r routine, byColumn bool, tasks int) {
	job := &d.split
	if tasks == 1 {
		job.run(r)
		return
	}
	extent, grain := job.rows, 1
	if byColumn {
		extent, grain = job.cols, columnGrain
	}
	job.routine, job.byColumn, job.band = r, byColumn, roundUp(ceilDiv(extent, tasks), grain)
	d.Each(ceilDiv(extent, job.band), job)
}

func (job *splitJob) Run(task int, serial *Device) {
	o := &serial.call
	*o = job.operands
	start := task * job.band
	if job.byColumn {
		o.cols = min(job.band, o.cols-start)
	} else {
		o.rows = min(job.band, o.rows-start)
	}
	for i := range o.count {
		m := &o.matrix[i]
		if job.byColumn {
			m.Data = m.Data[start:]
		} else {
			m.Data = m.Data[start*m.Stride:]
		}
	}
	o.run(job.routine)
}
