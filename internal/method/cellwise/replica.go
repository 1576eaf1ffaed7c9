package cellwise

import (
	"cmp"
	"context"
	"slices"

	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/nn"
	"github.com/impugen/impugen/internal/train"
)

// replicasPerFit is how many replicas take as many steps as the first fit.
const replicasPerFit = 6

// Replicator makes replicas that start from the model's weights. Each gets
// a copula of its own resample, and is then tuned on that resample.
func (m *model) Replicator(data encoded.Data, training method.Training) method.Replicate {
	return func(ctx context.Context, rows []int, options method.Options) (method.Model, error) {
		replica := &model{config: m.config, params: nn.Fresh(0)}
		replica.Columns = slices.Clone(m.Columns) // a network lays them out afresh
		replica.network = newNetwork(replica.params, replica.Columns, m.Settings)
		for i, param := range replica.params.List {
			copy(param.Value.Data, m.params.List[i].Value.Data)
		}
		plan := m.Settings.Plan
		plan.Steps = max(cmp.Or(training.Spent, training.Steps)/replicasPerFit, 1)
		task := newTask(replica.network, data.Select(rows), options.Threads)
		return replica, train.Tune(ctx, replica.params, task, len(rows), plan, options)
	}
}
