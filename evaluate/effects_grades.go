package evaluate

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/impugen/impugen/internal/regress"
	"github.com/impugen/impugen/internal/report"
)

// The first two levels are shared out among the coefficients, so that a faithful table is seldom flagged however many there are.
const (
	// clearLevel is strict, since a fresh sample would often lose an effect that is only just significant.
	clearLevel      = 0.005
	differenceLevel = 0.02
	falseLevel      = 0.01
	usualLevel      = 0.05
	// tolerance is the relative difference that is no change, however many rows prove it.
	tolerance = 0.05
	// sizeable is the standardised coefficient from which a change can be poor.
	sizeable = 0.1
)

func (e *Effects) coefficients() (all []*Coefficient) {
	for _, regression := range e.Regressions {
		for k := range regression.Coefficients {
			all = append(all, &regression.Coefficients[k])
		}
	}
	return all
}

// A standard is what one comparison's coefficients are judged by.
type standard struct{ coefficients, clear int }

func (e *Effects) standard() standard {
	all := e.coefficients()
	s := standard{coefficients: len(all)}
	for _, c := range all {
		if s.isClear(c.fitted.Real) {
			s.clear++
		}
	}
	return s
}

func (s standard) isClear(e *regress.Estimate) bool {
	return e.P() < clearLevel/float64(s.coefficients)
}

func (e *Effects) grade() {
	s := e.standard()
	var overlaps []float64
	for _, c := range e.coefficients() {
		change, grade := s.judge(c.fitted)
		c.Change, c.Grade = change, string(grade)
		if change != "" {
			e.Changed++
		}
		if c.Overlap != nil {
			overlaps = append(overlaps, *c.Overlap)
		}
	}
	if overlaps != nil {
		e.IntervalOverlap = new(stat.Mean(overlaps, nil))
	}
}

func (s standard) judge(c regress.Coefficient) (change string, _ report.Grade) {
	real, synthetic := c.Real, c.Synthetic
	switch {
	case synthetic == nil && s.isClear(real):
		return "lost", report.Caution
	case synthetic == nil:
		return "", ""
	}
	difference, kept := synthetic.Minus(*real), synthetic.Value/real.Value
	inReal, inSynthetic := real.P() < usualLevel, synthetic.P() < usualLevel
	differs := s.isClear(synthetic) && difference.P() < differenceLevel/float64(s.coefficients)
	if s.isClear(real) {
		differs = difference.P() < differenceLevel/float64(s.clear)
	}
	switch {
	case math.Abs(kept-1) <= tolerance:
		return "", report.Good
	case s.isClear(real) && kept < 0 && inSynthetic:
		change = "reversed"
	case s.isClear(real) && kept < 0.5 && !inSynthetic:
		change = "lost"
	case s.isClear(synthetic) && !inReal && difference.P() < falseLevel:
		change = "false"
	case differs && kept < 0:
		change = "reversed"
	case differs && kept < 1:
		change = "shrunk"
	case differs:
		change = "inflated"
	case difference.P() < usualLevel, inReal && !inSynthetic:
		return "", ""
	default:
		return "", report.Good
	}
	if differs && (kept < 0.5 || kept > 2) && math.Abs(difference.Value) >= sizeable*c.Unit {
		return change, report.Poor
	}
	return change, report.Caution
}
