package engine

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/schema"
)

const tooFewValues = "too few values to hide one"

var (
	publicHint       = fault.Textf("if its values point to no one, fit with the column in %v", fault.Public)
	refitHint        = fault.Textf("fit again without %v", fault.Shareable)
	lessTrainingHint = fault.Textf("unless the columns allow few different rows, the model knows the table by heart: fit with fewer %v", fault.Steps)
)

// summarise adds what protection withheld, given how many of the rows are copies.
func (g *guard) summarise(s *Summary, turnedOff bool, copies int) {
	withheld := false
	for j, c := range g.plan.Columns {
		column := &s.Columns[j]
		column.RareLevels, column.Extremes = c.Levels, c.Extremes
		column.MadeUp, column.Blurred, column.Fakes = c.MadeUp, c.Blurred, c.Fake.KindName()
		if c.Blank {
			column.Left, column.Why = s.Rows, cmp.Or(c.Why, tooFewValues)
		}
		withheld = withheld || c.Blank || c.Levels+c.Extremes > 0
	}
	s.Notes = append(s.Notes, peopleNotes(g.plan.People, g.terms)...)
	switch {
	case g.plan.Shareable && turnedOff:
		s.note("the model is shareable, so it lacks what protection withholds", "%v", refitHint)
	case !g.plan.Shareable && withheld:
		s.note("levels and extreme values that under five people share are withheld", "%v allows them", fault.NoProtection)
	}
	if g.plan.Excess != nil {
		s.Notes = append(s.Notes, unguardedNote(g.plan.Excess))
	}
	if g.rejectsCopies() {
		excess := g.plan.Copies.Excess(copies, s.Rows)
		if excess != nil {
			s.note(describeExcess(excess)+", since too few others could be drawn", "%v", lessTrainingHint)
		}
	}
}

// peopleNotes say whom protection counted, unless each row is a person.
func peopleNotes(p *protect.People, terms []codec.Term) []schema.Note {
	if p == nil {
		return []schema.Note{{Text: "the model is from a release that counted rows and not people, so a name that five rows have can appear", Hint: fault.Textf("fit it again")}}
	}
	var notes []schema.Note
	text := fmt.Sprintf("taken to say whose row it is (%s), so protection counts %s people and not rows", p.Why, humanize.Comma(int64(p.Count)))
	for _, j := range p.Columns {
		notes = schema.AddNote(notes, terms[j].Name, text, "%v names another column, and %v one that is not of people", fault.Person, fault.Public)
	}
	return notes
}

func describeExcess(e *protect.Excess) string {
	return fmt.Sprintf("%.1f%% of generated rows equal a real row, against %.1f%% of a holdout", 100*e.Copied, 100*e.Natural)
}

func unguardedNote(e *protect.Excess) schema.Note {
	return schema.Note{Text: describeExcess(e) + ", and a shareable model cannot tell which", Hint: lessTrainingHint}
}

// shareableNotes say what a shareable model was fitted without.
func shareableNotes(plan *protect.Plan, terms []codec.Term) (notes []schema.Note) {
	for j, c := range plan.Columns {
		var text string
		switch {
		case c.Blank && c.Why == "":
			text = "left out of the model: " + tooFewValues
		case c.Fake != nil && terms[j].Why == protect.WhyWithheld:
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
		notes = schema.AddNote(notes, terms[j].Name, text, "")
	}
	if plan.Excess != nil {
		notes = append(notes, unguardedNote(plan.Excess))
	}
	return notes
}
