package protect

import (
	"math"
	"slices"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema"
)

// traits are the fields that one person keeps for life, or nearly. Rows that differ in them are different people's.
type traits struct {
	sex    *field
	births []*field
	ages   []*field
}

func (s *Study) findTraits() traits {
	sexes := s.fieldsThat(func(f *field) bool {
		return f.leaf == nil && f.Levels != nil && personal.ReadSexes(f.Name, f.distinct()) != nil
	})
	named := s.fieldsThat(func(f *field) bool {
		return f.leaf == nil && f.learned() && f.Distinct <= 4 && personal.NamesSex(f.Name)
	})
	t := traits{
		births: s.fieldsThat(func(f *field) bool { return f.isBirthDate() || f.isBirthYear() }),
		ages:   s.fieldsThat(func(f *field) bool { return f.Kind.IsNumber() && personal.NamesAge(f.Name) && f.Range[0].High < 130 }),
	}
	if candidates := slices.Concat(named, sexes); len(candidates) > 0 {
		t.sex = candidates[0]
	}
	return t
}

func (f *field) isBirthDate() bool {
	return f.isQuantity() && f.Layout != nil && personal.NamesBirth(f.Name)
}

func (f *field) isBirthYear() bool {
	return f.Kind == schema.Integer && personal.NamesBirth(f.Name) && f.Range[0].Low > 1800 && f.Range[0].High < 2200
}

func (t traits) lifelong() []*field {
	if t.sex == nil {
		return t.births
	}
	return append(slices.Clip(t.births), t.sex)
}

// apartFrom leaves out the traits of named people who are fewer than so many. A driver's birth date says nothing of who rides.
func (t traits) apartFrom(roles []*role, size int) traits {
	isOthers := func(trait *field) bool {
		return slices.ContainsFunc(roles, func(r *role) bool { return r.size() < size && r.decides(trait) })
	}
	t.births = slices.DeleteFunc(slices.Clone(t.births), isOthers)
	t.ages = slices.DeleteFunc(slices.Clone(t.ages), isOthers)
	if t.sex != nil && isOthers(t.sex) {
		t.sex = nil
	}
	return t
}

// varyingIn returns a trait in which the rows of one key differ as different people's do, or nil.
func (t traits) varyingIn(keys []int32) *field {
	for _, trait := range t.lifelong() {
		if agree(keys, trait.coded().codes).varies() {
			return trait
		}
	}
	for _, age := range t.ages {
		if agesDiffer(keys, age.values()) {
			return age
		}
	}
	return nil
}

// constantIn reports whether the rows of one key share a trait, as one person's do.
func (t traits) constantIn(keys *field) bool {
	return slices.ContainsFunc(t.lifelong(), func(trait *field) bool {
		// A year follows from a date, whoever's it is.
		independent := trait != keys && (trait == t.sex || !keys.isQuantity() || keys.Kind == schema.Integer && !personal.NamesAge(keys.Name))
		return independent && agree(keys.coded().codes, trait.coded().codes).holds()
	})
}

// agesDiffer reports whether successive rows of one key are further apart than the visits of one person.
func agesDiffer(keys []int32, ages []float64) bool {
	const years = 8
	last := slices.Repeat([]float64{math.NaN()}, int(slices.Max(keys))+1)
	var pairs, sum float64
	for i, key := range keys {
		if key < 0 || math.IsNaN(ages[i]) {
			continue
		}
		if !math.IsNaN(last[key]) {
			pairs++
			sum += math.Abs(ages[i] - last[key])
		}
		last[key] = ages[i]
	}
	return pairs >= 2*minEvidence && sum >= years*pairs
}
