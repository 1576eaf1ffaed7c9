package codec

import (
	"maps"
	"slices"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// fakes stands in for a personal field.
type fakes struct {
	personal.Faker
	// Person counts the earlier columns of the same kind. So a row's first name and
	// first email are one person's, and a second name is another's.
	Person int `json:"person,omitempty"`
}

func fitFakes(seen *observed) *fakes {
	distinct := map[string]bool{}
	for _, cell := range seen.cells {
		distinct[trim(cell)] = true
	}
	return &fakes{Faker: *personal.Learn(personal.Kind(seen.Kind), slices.Sorted(maps.Keys(distinct)))}
}

func (c *Codec) numberPeople() {
	earlier := map[personal.Kind]int{}
	for _, f := range c.data.Fields {
		if f.Fakes != nil {
			f.Fakes.Person = earlier[f.Fakes.Kind]
			earlier[f.Fakes.Kind]++
		}
	}
}

func (f *fakes) fresh(seed uint64, row int) string {
	return f.Fake(random.Key(seed, personStream, uint64(f.Person)), uint64(row))
}

// retype gives up the source's storage type, which a fake may not fit.
func (f *fakes) retype(column *table.Column) {
	if column.Native = ""; column.Type != table.Integer || !f.IsInteger() {
		column.Type = table.Text
	}
}
