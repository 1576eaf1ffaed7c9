package train

import (
	"sort"
	"time"
)

// A pace is what the parts of a run take, in seconds.
type pace struct{ step, validation float64 }

// stepsUntil times some steps, which it then discards, and returns how many fit before the deadline.
func (t *trainer) stepsUntil(deadline time.Time, rows, held []int, continued bool) (int, error) {
	p, err := t.measurePace(rows, held, min(time.Until(deadline)/30, 5*time.Second))
	if err != nil {
		return 0, err
	}
	left := time.Until(deadline).Seconds()
	tooMany := sort.Search(int(left/p.step)+1, func(steps int) bool { return t.timeOf(steps, p, len(rows), len(held), continued) > left })
	steps := max(tooMany-1, t.options.FewestSteps, 1)
	if t.options.MostSteps > 0 {
		return min(steps, t.options.MostSteps), nil
	}
	return steps, nil
}

func (t *trainer) measurePace(rows, held []int, span time.Duration) (p pace, err error) {
	t.begin(rows)
	if _, err := t.takeStep(0, 0); err != nil { // the first step also allocates
		return p, err
	}
	began, timed := time.Now(), 0
	for ; timed < 2 || time.Since(began) < span; timed++ {
		if _, err := t.takeStep(timed, 0); err != nil {
			return p, err
		}
	}
	p.step = max(time.Since(began).Seconds()/float64(timed), 1e-6)
	if len(held) > 0 {
		began, timed = time.Now(), timed/4+1
		for range timed {
			t.stepper.Validate(t.batches.next(), 0)
		}
		p.validation = time.Since(began).Seconds() / float64(timed) * float64(t.validationBatches(len(held)))
	}
	return p, nil
}

// timeOf is that of a fit that does not stop early.
func (t *trainer) timeOf(steps int, p pace, rows, held int, continued bool) float64 {
	runs, checks := 1.0, 2 // a method then predicts the held rows too, as for its intervals
	for step := 0; step < steps; step = t.nextCheck(step, rows, held) {
		checks++
	}
	if continued {
		runs += 1.0 / stepsPerContinued
	}
	if !t.isSafe(steps, rows) { // a late cool-down can add a quarter, and seldom does
		runs += 0.125
	}
	return runs*float64(steps)*p.step + float64(checks)*p.validation
}
