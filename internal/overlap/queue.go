package overlap

import "container/heap"

// A queue gives points in the order of sign · value. A search mostly takes only a few, so it does not sort them.
type queue struct {
	points []point
	sign   float64
}

// newQueue reorders the points, and loses none.
func newQueue(points []point, sign float64) *queue {
	q := &queue{points, sign}
	heap.Init(q)
	return q
}

func (q *queue) next() point { return heap.Pop(q).(point) }

func (q *queue) Len() int           { return len(q.points) }
func (q *queue) Less(i, j int) bool { return q.sign*q.points[i].value < q.sign*q.points[j].value }
func (q *queue) Swap(i, j int)      { q.points[i], q.points[j] = q.points[j], q.points[i] }
func (q *queue) Push(p any)         { q.points = append(q.points, p.(point)) }

func (q *queue) Pop() any {
	last := len(q.points) - 1
	p := q.points[last]
	q.points = q.points[:last]
	return p
}
