package protect

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/interval"
	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/internal/schema/calendar"
	"github.com/impugen/impugen/internal/schema/numeral"
)

// A Fake makes the cells of one column, or one value inside JSON. It is a Faker of text, unless one of the last three is set.
type Fake struct {
	personal.Faker
	Owner
	Quantity *Quantity `json:"quantity,omitempty"`
	Choices  []Choice  `json:"choices,omitempty"`
	Document *Document `json:"document,omitempty"`
	// Stamp, if set, is the part of a key that repeats a date. The Faker makes the rest.
	Stamp *codec.Stamp `json:"stamp,omitempty"`
	// Placeholder, such as "guest", stands in a share of the cells, as it does in the source.
	Placeholder      string  `json:"placeholder,omitempty"`
	PlaceholderShare float64 `json:"placeholder_share,omitempty"`
}

// An Owner says whose a fake is, and so in which rows it repeats.
type Owner struct {
	// Party is 0 for the row's own person. Fakes of one party speak of one person.
	Party int `json:"person,omitempty"`
	// PerPerson is how many values each person has, or 0 for a new one in each row.
	PerPerson int `json:"per_person,omitempty"`
	// Pool, if set, is how many values all the people share, as patients do their doctors.
	Pool int `json:"pool,omitempty"`
}

// A Quantity is a number or date that is not learned, and is drawn from groups of people.
type Quantity struct {
	Cloud Cloud `json:"cloud"`
	Axis  int   `json:"axis,omitempty"`
	// Least and Greatest are round bounds, which keep an amount from turning negative, and a latitude on the globe.
	Least    float64          `json:"least"`
	Greatest float64          `json:"greatest"`
	Style    *numeral.Style   `json:"style,omitempty"`
	Layout   *calendar.Layout `json:"layout,omitempty"`
}

// A Choice is a value that MinPeople or more share.
type Choice struct {
	Text string `json:"text"`
	Rows int    `json:"rows"`
}

// A Document is a JSON object or list, or a position in one cell.
type Document struct {
	Open      string   `json:"open"`
	Separator string   `json:"separator"`
	Close     string   `json:"close"`
	Members   []Member `json:"members"`
}

// A Member is in a Rate of the documents, and null in a share of those.
type Member struct {
	Lead   string  `json:"lead,omitempty"` // its key and colon
	Rate   float64 `json:"rate"`
	Nulls  float64 `json:"nulls,omitempty"`
	Quoted bool    `json:"quoted,omitempty"`
	Fake   *Fake   `json:"fake,omitempty"`
}

// A subject is the generated row that fakes are made for.
type subject struct {
	seed           uint64
	number, person uint64
	sex            personal.Sex
	hasSex         bool
	row            []string
	terms          []codec.Term
}

func (o Owner) identity(s *subject) personal.Identity {
	who := personal.Identity{Seed: random.Key(s.seed, fakeStream, uint64(o.Party)), Person: s.person, Serial: s.number}
	if each := uint64(o.PerPerson); each > 0 {
		who.Serial = s.person*each + random.Key(who.Seed, s.number)%each
	}
	if o.Pool > 0 {
		who.Serial = random.Key(who.Seed, who.Serial) % uint64(o.Pool)
	}
	if o.Party == 0 {
		who.Sex, who.HasSex = s.sex, s.hasSex
	} else {
		who.Person = who.Serial
	}
	return who
}

func (f *Fake) make(s *subject) string {
	who := f.identity(s)
	key := random.Key(who.Seed, who.Serial)
	switch {
	case f.Placeholder != "" && random.Uniform(random.Key(who.Seed, placeholderStream, s.number)) < f.PlaceholderShare:
		return f.Placeholder
	case f.Document != nil:
		return f.Document.make(s, key)
	case f.Quantity != nil:
		return f.Quantity.make(s.row, key)
	case f.Choices != nil:
		key = random.Key(key, uint64(f.Choices[0].Rows), uint64(len(f.Choices[0].Text))) // apart from a person's other choices
		return f.Choices[weighted(f.Choices, func(c Choice) int { return c.Rows }, key)].Text
	case f.Stamp != nil:
		return f.Stamp.Insert(f.Fake(who), s.row, s.terms, key)
	}
	return f.Fake(who)
}

// DateWithin returns a fake date among some that a rule allows, as an age does of a birth date. It is false without a rule, or for any other Fake.
func (f *Fake) DateWithin(allowed interval.Set, row []string, key uint64) (string, bool) {
	if allowed == nil || f == nil || f.Quantity == nil || f.Quantity.Layout == nil {
		return "", false
	}
	if len(allowed) != 1 || math.IsInf(allowed[0].High-allowed[0].Low, 0) {
		return f.Quantity.make(row, key), true
	}
	// Whole days keep a date without a clock inside.
	const day = 24 * 60 * 60
	first, last := math.Ceil(allowed[0].Low/day), math.Floor(allowed[0].High/day)
	drawn := first + math.Floor(random.Uniform(key)*(last-first+1))
	return f.Quantity.Layout.Format(time.Unix(int64(drawn)*day, 0).UTC()), true
}

func (q *Quantity) make(row []string, key uint64) string {
	x := q.Cloud.draw(row, key).Draw(q.Axis, key)
	if q.Layout != nil {
		return q.Layout.Format(time.Unix(int64(x), 0).UTC())
	}
	return q.Style.Format(min(max(x, q.Least), q.Greatest))
}

func (d *Document) make(s *subject, key uint64) string {
	var members []string
	for k, m := range d.Members {
		coin := random.Uniform(random.Key(key, uint64(k), uint64(len(m.Lead))))
		if coin >= m.Rate {
			continue
		}
		value := "null"
		if m.Fake != nil && coin >= m.Rate*m.Nulls {
			value = m.Fake.make(s)
		}
		if value != "null" && m.Fake.Document == nil && (m.Quoted || !json.Valid([]byte(value))) {
			value = quoteJSON(value)
		}
		isRepeatedTag := m.Fake != nil && m.Fake.Choices != nil && slices.Contains(members, value)
		if !isRepeatedTag {
			members = append(members, m.Lead+value)
		}
	}
	return d.Open + strings.Join(members, d.Separator) + d.Close
}

// KindName is what a summary calls the fakes, or "" if there are none.
func (f *Fake) KindName() string {
	switch {
	case f == nil:
		return ""
	case f.Document != nil && f.Document.isJSON():
		return string(personal.JSON)
	case f.Document != nil:
		return "position"
	case f.Quantity != nil && f.Quantity.Layout != nil:
		return "date"
	case f.Quantity != nil:
		return "number"
	}
	return string(f.Kind)
}

func (d *Document) isJSON() bool { return d.Open == "{" || d.Open == "[" }

// check allows a nil Fake.
func (f *Fake) check(columns int) (err error) {
	switch {
	case f == nil:
	case f.PerPerson < 0 || f.Pool < 0, f.Choices != nil && len(f.Choices) == 0:
		return errMismatch
	case f.Document != nil:
		for _, m := range f.Document.Members {
			err = cmp.Or(err, m.Fake.check(columns))
		}
	case f.Quantity != nil:
		return f.Quantity.check(columns)
	case f.Choices == nil:
		return cmp.Or(f.Check(), f.Stamp.Check(columns))
	}
	return err
}

func (q *Quantity) check(columns int) error {
	switch {
	case q.Axis < 0 || q.Axis > 1, q.Layout == nil && q.Style == nil, !schema.Learnable(q.Least/10) || !schema.Learnable(q.Greatest/10):
		return errMismatch
	case q.Layout != nil:
		return cmp.Or(q.Layout.Validate(), q.Cloud.check(columns))
	}
	return cmp.Or(q.Style.Validate(), q.Cloud.check(columns))
}
