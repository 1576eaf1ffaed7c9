package codec

import (
	"math"
	"slices"
)

// findCycles gives a column of dates the periods on which its own frequency or another column depends.
// Rows at one time often share much else, so each test takes slots, and not rows, to be independent.
func (c *Codec) findCycles(f *field, others *covariates) {
	m := f.Moment
	isEnd := c.spanTo(f.feature) != nil
	ticks := others.plain.Column(f.feature)
	for _, period := range periods {
		found := cycle{Period: period}
		if found.prepare(m) != nil {
			continue
		}
		s := newSlots(m, &found, ticks)
		if s.last-s.first+1 < 2*int64(found.phases) {
			continue
		}
		uneven := s.uneven()
		// An end takes its phases from its anchor, and a method's quantiles already hold the busy seasons.
		found.Learned = !isEnd && (uneven && period != yearly || s.matter(others, f.feature))
		if uneven {
			found.Closed = s.unseen()
		}
		if found.Learned || found.Closed != nil {
			m.Cycles = append(m.Cycles, found)
		}
	}
}

// slots are those of a cycle that hold some of the sample's rows.
type slots struct {
	*cycle
	first, last int64
	ofRow       []int // a place in the lists below, or −1
	phaseOf     []int
	rows        []float64
}

func newSlots(m *moment, c *cycle, ticks []float64) *slots {
	s := &slots{cycle: c, first: math.MaxInt64 / 4, ofRow: slices.Repeat([]int{-1}, len(ticks))}
	s.last = -s.first
	places := map[int64]int{}
	for i, x := range ticks {
		if math.IsNaN(x) || m.isPlaceholder(x) {
			continue
		}
		slot := c.slot(m.at(math.Round(x)))
		place, known := places[slot]
		if !known {
			place = len(places)
			places[slot] = place
			s.phaseOf, s.rows = append(s.phaseOf, c.phase(slot)), append(s.rows, 0)
			s.first, s.last = min(s.first, slot), max(s.last, slot)
		}
		s.ofRow[i] = place
		s.rows[place]++
	}
	return s
}

func (s *slots) unseen() (phases []int) {
	for phase := range s.phases {
		if !slices.Contains(s.phaseOf, phase) {
			phases = append(phases, phase)
		}
	}
	return phases
}

// uneven reports whether some phases are far busier than others. Months differ a little by their lengths alone.
func (s *slots) uneven() bool {
	roots := make(groups, s.phases) // of the counts, whose variance is then even
	for place, rows := range s.rows {
		roots.add(s.phaseOf[place], math.Sqrt(rows))
	}
	for k := range int64(s.phases) { // the empty slots count too
		roots[s.phase(s.first+k)].n = float64((s.last-s.first-k)/int64(s.phases) + 1)
	}
	means := roots.means()
	enough := len(s.rows) >= 2*s.phases
	return enough && slices.Max(means) > 1.2*slices.Min(means) && roots.differ(patternAlarm) || s.hasBreak()
}

// hasBreak finds nights and weekends in a small table: k phases in a row that none of n slots has.
//
//	p ≤ phases · (1 − k/phases)ⁿ
func (s *slots) hasBreak() bool {
	unseen, longest, run := s.unseen(), 0, 0
	for phase := range 2 * s.phases {
		run++
		if !slices.Contains(unseen, phase%s.phases) {
			run = 0
		}
		longest = max(longest, run)
	}
	phases, n := float64(s.phases), len(s.rows)
	recur := n >= 2*(s.phases-len(unseen)) // or one burst of rows would do
	return recur && phases*math.Pow(1-float64(longest)/phases, float64(n)) < patternAlarm
}

// matter reports whether the mean of another column differs by phase.
func (s *slots) matter(others *covariates, feature int) bool {
	for score, level := range others.near(feature) {
		bySlot, byPhase := make(groups, len(s.rows)), make(groups, s.phases)
		for i, place := range s.ofRow {
			if place >= 0 && score[i] >= 0 {
				bySlot.add(place, float64(score[i]))
			}
		}
		for place, slot := range bySlot {
			if slot.n > 0 {
				byPhase.add(s.phaseOf[place], slot.sum/slot.n)
			}
		}
		if byPhase.differ(level) {
			return true
		}
	}
	return false
}
