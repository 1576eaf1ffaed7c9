package kernel

const (
	blockFloats = 96 << 10 // of the right factor at a time, so that it stays in the second-level cache

	// In multiply-adds: the least work that repays another thread, and another task for the same thread.
	leastThreadProducts = 256 << 10
	leastTaskProducts   = 8 << 20

	// layoutCost is about how many multiply-adds could be done in the time that it takes to pack,
	// transpose or round one element of a factor.
	layoutCost = 8
)

// cut chooses the blocks of the result that should finish soonest, and returns their count.
func (job *productJob) cut(d *Device, depth int) int {
	rows, cols, panelWidth := job.c.Rows, job.c.Cols, d.set.panelWidth
	work, panels := rows*depth*cols, ceilDiv(cols, panelWidth)
	threads := ceilDiv(d.tasksFor(work*tasksPerThread, leastThreadProducts), tasksPerThread)
	tasks := max(threads, d.tasksFor(work, leastTaskProducts)/threads*threads)
	if threads > 1 && job.mode&Symmetric != 0 {
		tasks = threads * tasksPerThread // blocks of a triangle are uneven
	}
	if job.rounded {
		depth = ceilDiv(depth, 2)
	}
	fewest := ceilDiv(panels, max(1, blockFloats/(depth*panelWidth)))
	best, count := 0, 0
	for across := fewest; across <= min(panels, max(tasks, fewest+threads-1)); across++ {
		height := roundUp(ceilDiv(rows, ceilDiv(tasks, across)), tileRows)
		width := ceilDiv(panels, across) * panelWidth
		blocks := ceilDiv(rows, height) * ceilDiv(cols, width)
		time := ceilDiv(blocks, threads) * job.blockCost(height, width)
		if count == 0 || time < best {
			best, count, job.blockRows, job.blockCols = time, blocks, height, width
		}
	}
	return count
}

// blockCost is for one step of depth. Each block lays out its own parts of the factors, which saves
// the threads from waiting for one another.
func (job *productJob) blockCost(height, width int) int {
	cost := height*width + height
	if job.packed == nil {
		cost += layoutCost * width
	}
	if job.a.deepRows || job.rounded {
		cost += layoutCost * height
	}
	return cost
}
