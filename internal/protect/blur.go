package protect

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/microaggregate"
	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/random"
)

// A Blur replaces a precise value or position by a draw from the group of people nearest to it.
// However well a model knows someone's value, a generated row then tells only of the group.
type Blur struct {
	Columns []int `json:"columns"` // a value, or a latitude and a longitude
	Cloud   Cloud `json:"cloud"`
	// Real has, for each column, the values that no draw may equal. A shareable model lacks it.
	Real []fingerprints `json:"real,omitempty"`
	// Shared holds the values that enough people have, which stay.
	Shared interval.Set `json:"shared,omitzero"`
}

// planBlurs finds the learned columns that are precise enough to point to someone.
func (s *Study) planBlurs() {
	for _, r := range s.roles {
		for _, f := range r.fields {
			if f.isPosition() && f.isSuspect() && f.parts[0].isLearnedColumn() && f.parts[1].isLearnedColumn() {
				s.addBlur(f.parts, "a precise position")
			}
		}
	}
	for _, f := range s.fields[:len(s.terms)] {
		if f.isLearnedColumn() && f.isQuantity() && !f.plan.Blurred && !f.Public && !s.inPublicPosition(f) {
			if why := s.whyPrecise(f); why != "" {
				s.addBlur([]*field{f}, why)
			}
		}
	}
}

func (f *field) isLearnedColumn() bool {
	return f.leaf == nil && f.learned() && !f.plan.Blank && !f.getsFakes()
}

func (s *Study) inPublicPosition(f *field) bool {
	return slices.ContainsFunc(s.roles, func(r *role) bool {
		return slices.ContainsFunc(r.fields, func(pair *field) bool { return pair.sign == public && slices.Contains(pair.parts, f) })
	})
}

// isLoneCoordinate is for one that is in no learned pair. Without a latitude beside it, "long" is a length.
func (s *Study) isLoneCoordinate(f *field) bool {
	axis := personal.AxisOf(f.Name)
	isLatitude := func(other *field) bool { return personal.AxisOf(other.Name) == personal.Latitude }
	return axis != 0 && f.isCoordinate(axis) && slices.ContainsFunc(s.fields, isLatitude)
}

// whyPrecise says why most of a column's values point to someone, or is "".
func (s *Study) whyPrecise(f *field) string {
	isCoordinate := s.isLoneCoordinate(f)
	if !isCoordinate && !f.isBirthDate() && !f.people.repeats() {
		return ""
	}
	all := f.people.runs(f.values())
	var rows, rare, repeated float64
	for _, r := range all {
		rows += float64(r.rows)
		if r.rare() {
			rare += float64(r.rows)
		}
		if r.rare() && r.rows >= MinPeople {
			repeated += float64(r.rows)
		}
	}
	switch {
	case rare <= madeUpShare*rows || !f.isPrecise(all):
		return ""
	case isCoordinate:
		return "a precise position"
	case f.isBirthDate():
		return "a birth date"
	case f.plan.Constant || repeated > madeUpShare*rows:
		return "precise values that repeat down one person's rows"
	}
	return ""
}

func (s *Study) addBlur(fields []*field, why string) {
	b := Blur{Cloud: s.cloudOf(fields)}
	if b.Cloud.Groups == nil {
		return
	}
	for _, f := range fields {
		var hashes []uint64
		for _, r := range f.people.runs(f.values()) {
			if r.rare() || len(fields) > 1 {
				hashes = append(hashes, mix(0, r.value))
			} else {
				b.Shared = append(b.Shared, interval.Interval{Low: r.value, High: r.value})
			}
		}
		if f.spared != nil {
			b.Shared = b.Shared.Union(f.spared)
		}
		b.Columns, b.Real = append(b.Columns, f.column), append(b.Real, fingerprintsOf(hashes))
		*f.plan = Column{Blurred: true, Why: why, Constant: f.plan.Constant, GapsVary: f.plan.GapsVary}
	}
	s.Plan.Blurs = append(s.Plan.Blurs, b)
}

// Blur rewrites a row's precise cells, apart from those that fixed marks, and marks them too.
func (p *Plan) Blur(terms []codec.Term, row []string, fixed []bool, key uint64) {
	for k := range p.Blurs {
		p.Blurs[k].apply(terms, row, fixed, random.Key(key, blurStream, uint64(k)))
	}
}

func (b *Blur) apply(terms []codec.Term, row []string, fixed []bool, key uint64) {
	var at microaggregate.Vector
	for axis, j := range b.Columns {
		at[axis] = terms[j].Read(row[j])
	}
	if b.Shared.Has(at[0]) {
		return
	}
	group := b.Cloud.nearest(at, row)
	for axis, j := range b.Columns {
		if !fixed[j] && !math.IsNaN(at[axis]) {
			row[j], fixed[j] = b.draw(&terms[j], axis, group, key), true
		}
	}
}

// draw looks further afield each time that it meets a real value, or leaves the column's range.
func (b *Blur) draw(t *codec.Term, axis int, group microaggregate.Group, key uint64) (cell string) {
	const tries = 200
	leastSpread := (t.Range[0].High - t.Range[0].Low) / 1000
	for try := range uint64(tries) {
		x := group.Draw(axis, random.Key(key, try))
		cell = t.Nearest(x)
		isReal := b.Real != nil && b.Real[axis].has(fingerprintOf(mix(0, t.Read(cell))))
		if t.Range.Has(x) && !isReal {
			break
		}
		if try%10 == 9 {
			group.Spread[axis] = max(1.5*group.Spread[axis], leastSpread)
		}
	}
	return cell
}

func (b *Blur) check(terms []codec.Term) error {
	unusable := func(j int) bool { return j < 0 || j >= len(terms) || terms[j].Range == nil || terms[j].Levels != nil }
	if len(b.Columns) < 1 || len(b.Columns) > 2 || slices.ContainsFunc(b.Columns, unusable) || b.Real != nil && len(b.Real) != len(b.Columns) {
		return errMismatch
	}
	return b.Cloud.check(len(terms))
}
