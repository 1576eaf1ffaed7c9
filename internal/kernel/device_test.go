package kernel

import (
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"
)

type jobFunc func(task int, serial *Device)

func (f jobFunc) Run(task int, serial *Device) { f(task, serial) }

func TestEachRunsEveryTaskOnce(t *testing.T) {
	for _, threads := range []int{0, 1, 2, 7} {
		d := NewDevice(threads)
		for tasks := range 60 {
			counts := NewMatrix(tasks, 1)
			d.Each(tasks, jobFunc(func(task int, serial *Device) { serial.AddRow(counts.Slice(task, task+1), []float32{1}) }))
			for _, count := range counts.Data {
				requireNear(t, "a task's count of runs", count, 1, 0)
			}
		}
		d.Close()
	}
}

// together returns a job whose tasks go on only once that many run at the same time.
func together(tasks int, then func()) Job {
	var started sync.WaitGroup
	started.Add(tasks)
	return jobFunc(func(int, *Device) {
		started.Done()
		started.Wait()
		then()
	})
}

func TestParkedWorkersWake(t *testing.T) {
	d := NewDevice(3)
	defer d.Close()
	for range 3 {
		for d.pool.parked.Load() < 2 {
			time.Sleep(time.Millisecond)
		}
		d.Each(3, together(3, func() {})) // never returns unless both workers join in
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	d := NewDevice(2)
	defer d.Close()
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("recovered %v", got)
		}
		d.Each(2, together(2, func() {}))
	}()
	d.Each(2, together(2, func() { panic("broken") }))
}

func TestChoosingAnInstructionSet(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
	if set, _ := choose("go"); set != &reference {
		t.Errorf("go gives %v", set)
	}
	if _, err := choose("sse9"); err == nil || !strings.Contains(err.Error(), "IMPUGEN_KERNEL") {
		t.Errorf("an unknown name gives %v", err)
	}
	t.Log("instruction set:", InstructionSet())
}

func TestResizeKeepsStorageAndAlignment(t *testing.T) {
	var m Matrix
	for _, size := range []int{3, 5, 40} {
		m.Resize(size, size)
		start := &m.Data[0]
		m.Resize(2, size)
		if &m.Data[0] != start || uintptr(unsafe.Pointer(start))%64 != 0 || m.Stride != size || len(m.Data) != 2*size {
			t.Errorf("size %d: data at %p, then %p with stride %d", size, start, m.Data, m.Stride)
		}
	}
}
