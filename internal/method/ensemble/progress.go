package ensemble

import (
	"sync"

	"github.com/impugen/impugen/internal/method"
)

// progress counts each regression as one more step of the network's training.
type progress struct {
	mutex       sync.Mutex
	report      func(method.Progress)
	regressions int
	last        method.Progress
}

func (p *progress) ofNetwork(network method.Progress) {
	p.last = network
	p.last.Steps += p.regressions
	if p.report != nil {
		p.report(p.last)
	}
}

func (p *progress) finishRegression() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.last.Step++
	if p.report != nil {
		p.report(p.last)
	}
}
