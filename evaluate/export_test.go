package evaluate

import (
	"context"

	"github.com/impugen/impugen/table"
)

// EffectsAlone skips the slow scores, so that a test can run many trials.
func EffectsAlone(ctx context.Context, synthetic, real *table.Table, options SyntheticOptions) (*Effects, error) {
	run, err := newSyntheticRun(synthetic, real, options)
	if err != nil {
		return nil, err
	}
	run.compareEffects(ctx)
	return run.Effects, nil
}
