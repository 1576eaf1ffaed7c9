package engine

import (
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/impugen/impugen/internal/method"
)

func TestJobsCoverEveryRowFinishInOrderAndFewAreHeld(t *testing.T) {
	const threads, jobs = 3, 200
	var finished atomic.Int64
	made := 0
	err := runJobs(t.Context(), threads, func() (*job, error) {
		if made == jobs {
			return nil, io.EOF
		}
		number, visits := made, make([]int, made%5*method.BatchRows/2)
		if made++; number-int(finished.Load()) > 3*threads+1 {
			t.Errorf("job %d was made when %d had finished", number, finished.Load())
		}
		chunk := func(_, start, end int) error {
			for i := start; i < end; i++ {
				visits[i]++
			}
			return nil
		}
		return &job{rows: len(visits), chunk: chunk, finish: func() error {
			if int(finished.Add(1)) != number+1 || slices.ContainsFunc(visits, func(n int) bool { return n != 1 }) {
				t.Errorf("job %d finished out of turn, or with rows left", number)
			}
			return nil
		}}, nil
	})
	if err != nil || finished.Load() != jobs {
		t.Errorf("%d jobs finished, %v", finished.Load(), err)
	}
}

func TestAPanicAtAnyStageBecomesAnError(t *testing.T) {
	for _, stage := range []string{"next", "chunk", "finish"} {
		reach := func(this string) error {
			if this == stage {
				panic("in " + stage)
			}
			return nil
		}
		err := runJobs(t.Context(), 2, func() (*job, error) {
			return &job{rows: 1000, chunk: func(_, _, _ int) error { return reach("chunk") }, finish: func() error { return reach("finish") }}, reach("next")
		})
		if err == nil || !strings.Contains(err.Error(), "in "+stage) {
			t.Errorf("%s: got %v", stage, err)
		}
	}
}
