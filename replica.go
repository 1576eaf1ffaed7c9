package impugen

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/random"
)

// maxReplicas bounds a model's size. Further draws take the replicas in turn.
const maxReplicas = 100

// fitReplicas fits a network to a bootstrap resample for each draw. They run side by side, on a thread each.
func (m *Model) fitReplicas(ctx context.Context, cells encoded.Cells, draws int, plan method.Options) error {
	if m.network == nil || draws == 0 {
		return nil
	}
	m.replicas = make([]method.Model, min(draws, maxReplicas))
	replicate := m.method.Replicator(m.network, m.columns, cells, m.training)
	progress := replicaProgress{report: plan.Progress, each: make([]method.Progress, len(m.replicas))}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(plan.Threads)
	for k := range m.replicas {
		own := plan
		own.Units = nil // a resample has other rows
		own.Seed, own.Threads = random.Key(plan.Seed, replicaStream, uint64(k)), 1
		own.Progress = func(p method.Progress) { progress.update(k, p) }
		group.Go(func() error {
			return recovered(func() (err error) {
				m.replicas[k], err = replicate(ctx, method.Resample(cells, own.Seed), own)
				return err
			})
		})
	}
	return group.Wait()
}

const replicaStream = 0x626f6f74 // apart from the small numbers that name a fit's own streams

// replicaProgress reports the replicas as one run.
type replicaProgress struct {
	mutex  sync.Mutex
	report func(method.Progress)
	each   []method.Progress
}

func (r *replicaProgress) update(k int, p method.Progress) {
	if r.report == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.each[k] = p
	total := method.Progress{Loss: p.Loss}
	for _, one := range r.each {
		if total.Step += one.Step; one.Steps == 0 {
			one.Steps = p.Steps
		}
		total.Steps += one.Steps
	}
	r.report(total)
}

// networkFor returns the network that makes an estimate: for a draw, its replica if there are any.
func (m *Model) networkFor(estimate string, draw int) method.Model {
	if estimate != drawSampler || len(m.replicas) == 0 {
		return m.network
	}
	return m.replicas[draw%len(m.replicas)]
}

func (m *Model) replicaStates() (states []method.State) {
	for _, replica := range m.replicas {
		states = append(states, replica.State())
	}
	return states
}

func (m *Model) loadReplicas(states []method.State) error {
	for k, state := range states {
		replica, err := m.method.Load(m.columns, state)
		if err != nil {
			return fmt.Errorf("replica %d: %w", k+1, err)
		}
		m.replicas = append(m.replicas, replica)
	}
	return nil
}
