package evaluate

import (
	"cmp"
	"math"

	"github.com/impugen/impugen/internal/metric"
	"github.com/impugen/impugen/internal/report"
)

// scoreInfo describes one of the Scores.
type scoreInfo struct {
	key, group, meaning string
	of                  func(Scores) *float64
	// grade is nil for a score that has no natural scale.
	grade func(r *syntheticRun, score, reference float64) report.Grade
}

const (
	fidelityGroup = "Fidelity"
	privacyGroup  = "Privacy"
)

var scoreInfos = []scoreInfo{
	{"detector_auc", fidelityGroup, "How well boosted trees spot synthetic rows. 0.5 is a guess.",
		func(s Scores) *float64 { return s.DetectorAUC }, (*syntheticRun).gradeDetector},
	{"shape", fidelityGroup, "Each column’s distribution. 1 is a perfect match.",
		func(s Scores) *float64 { return s.Shape }, shortfall(0.02, 0.08)},
	{"trend", fidelityGroup, "How each pair of columns goes together. 1 is a perfect match.",
		func(s Scores) *float64 { return s.Trend }, shortfall(0.02, 0.08)},
	{"alpha_precision", fidelityGroup, "Typical and unusual rows in their real proportions. 1 is best.",
		func(s Scores) *float64 { return s.AlphaPrecision }, shortfall(0.05, 0.2)},
	{"beta_recall", fidelityGroup, "Real rows with a synthetic neighbour. 0.5 is ideal; 1 is a copy.",
		func(s Scores) *float64 { return s.BetaRecall }, shortfall(0.1, 0.3)},
	{"c2st", fidelityGroup, "A linear test, blind to most faults. 1 means that it found none.",
		func(s Scores) *float64 { return s.C2ST }, shortfall(0.1, 0.3)},
	{"energy_distance", fidelityGroup, "Distance between the two clouds of rows. About 0 is ideal.",
		func(s Scores) *float64 { return s.EnergyDistance }, nil},
	{"ml_efficiency", fidelityGroup, "Prediction from synthetic rows, relative to real ones.",
		func(s Scores) *float64 { return s.MLEfficiency }, shortfall(0.05, 0.2)},
	{"valid_rows", fidelityGroup, "Rows with no unreadable, out-of-range or unseen value.",
		func(s Scores) *float64 { return s.ValidRows }, shortfall(0.01, 0.2)},
	{"real_people", privacyGroup, "The greatest share of an identifying column’s real values that are found in it.",
		func(s Scores) *float64 { return s.RealPeople }, (*syntheticRun).gradePeople},
	{"exact_copies", privacyGroup, "Share of rows equal to a real row.",
		func(s Scores) *float64 { return s.ExactCopies }, (*syntheticRun).gradeCopies},
	{"near_copies", privacyGroup, "Share of rows equal or very near to a real row. It should not exceed the holdout’s.",
		func(s Scores) *float64 { return s.NearCopies }, (*syntheticRun).gradeNearCopies},
	{"dcr_share", privacyGroup, "Share of rows closer to the real table than to the holdout. 0.5 is ideal.",
		func(s Scores) *float64 { return s.DCRShare }, aboveChance(0.25)},
	{"dpi_mia", privacyGroup, "How well an attacker tells who was in the real table. 0.5 is not at all.",
		func(s Scores) *float64 { return s.DPIMIA }, aboveChance(1.0 / 6)},
}

// gradeOf is "" unless the score, its reference and a rule all exist.
func (r *syntheticRun) gradeOf(info scoreInfo) report.Grade {
	score, reference := info.of(r.Scores), info.of(r.Reference)
	if r.Halves != nil {
		reference = cmp.Or(info.of(*r.Halves), reference)
	}
	if score == nil || reference == nil || info.grade == nil {
		return ""
	}
	return info.grade(r, *score, *reference)
}

// noise is three standard errors of a mean with that variance, over the rows of
// the synthetic table and of one more.
func (r *syntheticRun) noise(variance float64, other *frame) float64 {
	n, m := min(r.synthetic.rows(), metric.QueryRows), min(other.rows(), metric.QueryRows)
	return 3 * math.Sqrt(variance*(1/float64(n)+1/float64(m)))
}

// personNoise counts one person's rows as one, since they are much alike.
func (r *syntheticRun) personNoise(variance float64, other *frame) float64 {
	n, m := min(r.syntheticPeople(), metric.QueryRows), min(other.countPeople(), metric.QueryRows)
	return 3 * math.Sqrt(variance*(1/float64(n)+1/float64(m)))
}

// syntheticPeople is how many real people have as many rows as the synthetic table.
func (r *syntheticRun) syntheticPeople() int {
	return max(r.synthetic.rows()*r.real.countPeople()/r.real.rows(), 1)
}

func (r *syntheticRun) holdoutNoise(variance float64) float64 {
	return r.membership.personNoise(variance, r.membership.holdout)
}

// shortfall grades a score by how far it falls below the reference. Few rows
// score lower by chance, so below 2,000 the margins widen in step.
func shortfall(caution, poor float64) func(*syntheticRun, float64, float64) report.Grade {
	return func(r *syntheticRun, score, reference float64) report.Grade {
		size := min(r.synthetic.rows(), r.real.rows())
		if r.suite.Personal != nil { // columns that a person keeps vary only from person to person
			size = min(size, max(min(r.syntheticPeople(), r.real.countPeople()), fewRows))
		}
		widen := math.Sqrt(max(2000/float64(size), 1))
		slack := caution * (widen - 1)
		return gradeExcess(reference-score, caution+slack, poor+slack)
	}
}

// aucVariance is the variance of an AUC of 0.5, for one row on each side.
const aucVariance = 1.0 / 12

// detectorNoise widens with the rows for each person, but not so far that a few people's many rows could never fail.
func (r *syntheticRun) detectorNoise() float64 {
	return max(r.noise(aucVariance, r.real), min(r.personNoise(aucVariance, r.real), 0.25))
}

func (r *syntheticRun) gradeDetector(score, _ float64) report.Grade {
	noise := r.detectorNoise()
	return gradeExcess(score-0.5, max(0.1, noise), max(0.3, noise))
}

// detectorInverted reports an AUC well below 0.5, which near copies cause: the
// detector learns a row, and is then tested on its twin from the other table.
func (r *syntheticRun) detectorInverted() bool {
	return 0.5-*r.DetectorAUC > max(0.05, 1.5*r.detectorNoise())
}

// gradeCopies gives rows that have made-up labels the margin of near copies, since they match in the other columns only.
func (r *syntheticRun) gradeCopies(score, reference float64) report.Grade {
	natural := max(reference, metric.Duplicates(r.real.cells))
	noise := r.noise(natural*(1-natural), r.real)
	if r.literalCopies-natural > max(0.01, noise) {
		return report.Poor
	}
	return gradeExcess(score-natural, noise, max(0.1, noise))
}

func (r *syntheticRun) gradeNearCopies(score, reference float64) report.Grade {
	natural := max(reference, 0.05)
	return r.gradeByHoldout(score-natural, max(0.025, r.holdoutNoise(natural*(1-natural))))
}

func aboveChance(variance float64) func(*syntheticRun, float64, float64) report.Grade {
	return func(r *syntheticRun, score, _ float64) report.Grade {
		return r.gradeByHoldout(score-0.5, r.holdoutNoise(variance))
	}
}

// gradeByHoldout gives no pass on the word of a holdout too small to show a fault.
func (r *syntheticRun) gradeByHoldout(excess, margin float64) report.Grade {
	grade := gradeExcess(excess, margin, max(0.1, margin))
	if grade == report.Good && r.membership.holdout.countPeople() < fewRows {
		return ""
	}
	return grade
}
