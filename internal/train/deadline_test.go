package train

import "testing"

func TestAFitsTimeCountsValidationsAndAContinuation(t *testing.T) {
	fit := trainer{plan: Plan{Batch: 128}}
	if got := fit.timeOf(40, pace{step: 1}, 12_800, 10, true); got != 48 {
		t.Errorf("40 steps and their continuation take %v", got)
	}
	// After every ten steps, and two more at the end.
	if got := fit.timeOf(40, pace{validation: 1}, 12_800, 10, false); got != 6 {
		t.Errorf("40 steps have %v validations", got)
	}
}

// A validation of 16 batches comes every 48 steps, but every 10 once 15 epochs may be past.
func TestValidationsAreFewUntilATableCouldBeOverfitted(t *testing.T) {
	fit := trainer{plan: Plan{Batch: 128}}
	if early, late := fit.nextCheck(48, 5000, 500), fit.nextCheck(48, 500, 500); early != 96 || late != 58 {
		t.Errorf("the next checks are at steps %d and %d", early, late)
	}
}
