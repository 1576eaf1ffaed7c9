package impugen

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/schema"
)

const (
	tooFewValues = "too few values to hide one"
	publicHint   = "if its values point to no one, fit with the column in --public"
)

func (g *generation) tellWithheld(s *Summary) {
	plan := g.guard.plan
	withheld := false
	for j, c := range plan.Columns {
		column := &s.Columns[j]
		column.RareLevels, column.Extremes, column.MadeUp, column.Blurred = c.Levels, c.Extremes, c.MadeUp, c.Blurred
		if c.Fake != nil {
			column.Fakes = c.Fake.KindName()
		}
		if c.Blank {
			column.Left, column.Why = s.Rows, cmp.Or(c.Why, tooFewValues)
		}
		withheld = withheld || c.Blank || c.Levels+c.Extremes > 0
	}
	s.Notes = append(s.Notes, peopleNotes(plan, g.model.terms)...)
	switch {
	case plan.Shareable && g.NoProtection:
		s.Notes = append(s.Notes, Note{Text: "the model is shareable, so it lacks what protection withholds", Hint: refitHint})
	case !plan.Shareable && withheld:
		s.Notes = append(s.Notes, Note{Text: "levels and extreme values that under five people share are withheld", Hint: "--no-protection allows them"})
	}
	if plan.Excess != nil {
		s.Notes = append(s.Notes, unguardedNote(plan.Excess))
	} else if !plan.Shareable && plan.Copies != nil {
		if excess := plan.Copies.Excess(int(g.copies.Load()), s.Rows); excess != nil {
			s.Notes = append(s.Notes, Note{Text: describeExcess(excess) + ", since too few others could be drawn", Hint: lessTrainingHint})
		}
	}
}

// peopleNotes say whom protection counted, unless each row is a person.
func peopleNotes(plan *protect.Plan, terms []codec.Term) []Note {
	if plan.People == nil {
		return []Note{{Text: "the model is from a release that counted rows and not people, so a name that five rows have can appear", Hint: "fit it again"}}
	}
	p := describeProtection(plan, terms, 0)
	if len(p.Person) == 0 {
		return nil
	}
	text := fmt.Sprintf("taken to say whose row it is (%s), so protection counts %s people and not rows", p.Why, humanize.Comma(int64(p.People)))
	return []Note{{Columns: p.Person, Text: text, Hint: "--person names another column, and --public one that is not of people"}}
}

const (
	refitHint        = "fit again without --shareable"
	lessTrainingHint = "unless the columns allow few different rows, the model knows the table by heart: fit with fewer --steps"
)

func describeExcess(e *protect.Excess) string {
	return fmt.Sprintf("%.1f%% of generated rows equal a real row, against %.1f%% of a holdout", 100*e.Copied, 100*e.Natural)
}

func unguardedNote(e *protect.Excess) Note {
	return Note{Text: describeExcess(e) + ", and a shareable model cannot tell which", Hint: lessTrainingHint}
}

var shareableFillsNote = Note{Text: "the model is shareable, so no fill is a rare level or an extreme value, and some may be made-up labels", Hint: refitHint}

// shareableNotes say what a shareable model was fitted without.
func (m *Model) shareableNotes() []Note {
	var notes []schema.Note
	plan := m.source.Protection
	for j, c := range plan.Columns {
		var text string
		switch {
		case c.Blank && c.Why == "":
			text = "left out of the model: " + tooFewValues
		case c.Fake != nil && m.terms[j].Why == protect.WhyWithheld:
			text = "left out of the model, which makes fakes instead"
		case c.Blurred:
			text = "the model has blurred values in place of the precise ones"
		case c.MadeUp:
			text = "the model has made-up labels in place of rare levels"
		case c.Levels > 0:
			text = "rare levels are left out of the model"
		case c.Extremes > 0:
			text = "extreme values are left out of the model"
		default:
			continue
		}
		notes = schema.AddNote(notes, m.source.Codec.Schema().Columns[j].Name, text, "")
	}
	if plan.Excess != nil {
		return append(publicNotes(notes), unguardedNote(plan.Excess))
	}
	return publicNotes(notes)
}
