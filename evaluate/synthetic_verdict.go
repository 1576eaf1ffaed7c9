package evaluate

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/report"
)

// fewRows is the size below which scores are mostly noise.
const fewRows = 100

func (r *syntheticRun) verdict(fidelity, effects, privacy report.Grade) string {
	if r.exposed(report.Poor) != nil {
		return "Do not share: real people are in it."
	}
	if privacy == report.Poor {
		return "Do not share: it copies real rows."
	}
	if min(r.real.rows(), r.synthetic.rows()) < fewRows && fidelity != report.Poor && !r.effectsChanged() {
		return "Too few rows for a firm verdict."
	}
	likeness := map[report.Grade]string{
		report.Good:    "Close to the real data",
		report.Caution: "Like the real data in part",
		report.Poor:    "Unlike the real data",
	}[fidelity]
	switch {
	case r.effectsChanged() && fidelity == report.Poor:
		likeness += ", also in the effects on " + r.outcomeColumn()
	case r.effectsChanged():
		likeness = "Unlike the real data in the effects on " + r.outcomeColumn()
	case effects != report.Good:
		likeness += ", but the effects on " + r.outcomeColumn() + " are not checked"
	}
	switch {
	case r.membership == nil:
		return likeness + "; privacy is only partly checked."
	case privacy == report.Caution:
		return likeness + "; privacy needs a closer look."
	}
	return likeness + ", with no sign of copying."
}

// graded lists the keys of a group's scores that have a grade.
func (r *syntheticRun) graded(group string, grade report.Grade) []string {
	var keys []string
	for _, info := range scoreInfos {
		if info.group == group && r.gradeOf(info) == grade {
			keys = append(keys, info.key)
		}
	}
	return keys
}

func (r *syntheticRun) fidelityFindings() (f findings) {
	grade := r.gradeDetector(*r.DetectorAUC, 0)
	ease := map[report.Grade]string{report.Good: "can barely", report.Caution: "can often", report.Poor: "can easily"}[grade]
	f.add(grade, "A trained detector %s tell its rows from real ones (AUC %.2f, where 0.5 is a guess).", ease, *r.DetectorAUC)
	for _, grade := range []report.Grade{report.Poor, report.Caution} {
		keys := slices.DeleteFunc(r.graded(fidelityGroup, grade), func(key string) bool { return key == "detector_auc" })
		if len(keys) > 0 {
			f.add(grade, "It scores %s below real rows on %s.", map[report.Grade]string{report.Poor: "far", report.Caution: "somewhat"}[grade], report.List(keys))
		}
	}
	if len(f) == 1 && r.Reference.Shape != nil {
		f.add(report.Good, "Its columns, and pairs of columns, match about as well as real rows do.")
	}
	names := r.unlikeInGaps()
	if names != nil {
		f.add(report.Caution, "The share of gaps differs from the real table’s in %s.", report.List(names))
	}
	rows := min(r.real.rows(), r.synthetic.rows())
	if rows < fewRows {
		f.add(report.Caution, "With %s, these checks can miss even large faults.", english.Plural(rows, "row", ""))
	}
	return f
}

func (r *syntheticRun) unlikeInGaps() (names []string) {
	for _, j := range r.compared {
		c := r.Columns[j]
		rate := (c.RealGaps + c.SyntheticGaps) / 2
		if math.Abs(c.RealGaps-c.SyntheticGaps) > max(0.02, r.noise(rate*(1-rate), r.real)) {
			names = append(names, c.Name)
		}
	}
	return names
}

func (r *syntheticRun) privacyFindings() (f findings) {
	f = r.peopleFindings()
	copies := *r.ExactCopies
	if copies == 0 {
		f.add(report.Good, "No row equals a real row.")
	} else {
		f.add(r.gradeCopies(copies, *r.Reference.ExactCopies), "%s of its rows equal a real row; among real rows, %s do.",
			report.Percent(copies), report.Percent(*r.Reference.ExactCopies))
	}
	ofDistances := func(grade report.Grade) []string {
		return slices.DeleteFunc(r.graded(privacyGroup, grade), func(key string) bool { return key == "exact_copies" || key == "real_people" })
	}
	grade, keys := report.Poor, ofDistances(report.Poor)
	if len(keys) == 0 {
		grade, keys = report.Caution, ofDistances(report.Caution)
	}
	switch {
	case r.membership == nil:
		f.add(report.Caution, "Without a holdout, near copies and membership were not measured.")
	case len(keys) > 0:
		f.add(grade, "Its rows lie closer to the real ones than the holdout’s do (%s).", report.List(keys))
	case r.membership.holdout.countPeople() < min(fewRows, r.membership.holdout.rows()):
		f.add(report.Caution, "A holdout of %s can reveal only gross copying.", english.Plural(r.membership.holdout.countPeople(), "person", "people"))
	case r.membership.holdout.rows() < fewRows:
		f.add(report.Caution, "A holdout of %s can reveal only gross copying.", english.Plural(r.membership.holdout.rows(), "row", ""))
	case f.worst() == report.Good:
		f.add(report.Good, "Its rows lie no closer to the real ones than the holdout’s do.")
	}
	if r.detectorInverted() {
		f.add(report.Caution, "The detector does worse than a guess, a sign of near copies or of reused rare values.")
	}
	return f
}
