package impugen

import (
	"fmt"

	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/schema"
)

const tooFewValues = "too few values to hide one"

func (g *generation) tellWithheld(s *Summary) {
	plan := g.model.source.Protection
	if g.NoProtection && !plan.Shareable {
		return
	}
	withheld := false
	for j, c := range plan.Columns {
		column := &s.Columns[j]
		column.RareLevels, column.Extremes, column.MadeUp = c.Levels, c.Extremes, c.MadeUp
		if c.Blank {
			column.Left, column.Why = s.Rows, tooFewValues
		}
		withheld = withheld || c.Blank || c.Levels+c.Extremes > 0
	}
	switch {
	case plan.Shareable && g.NoProtection:
		s.Notes = append(s.Notes, Note{Text: "the model is shareable, so it lacks what protection withholds", Hint: refitHint})
	case !plan.Shareable && withheld:
		s.Notes = append(s.Notes, Note{Text: "rare levels and extreme values are withheld, as they could point to a person", Hint: "--no-protection allows them"})
	}
	if plan.Excess != nil {
		s.Notes = append(s.Notes, unguardedNote(plan.Excess))
	} else if !plan.Shareable && plan.Copies != nil {
		if excess := plan.Copies.Excess(int(g.copies.Load()), s.Rows); excess != nil {
			s.Notes = append(s.Notes, Note{Text: describeExcess(excess) + ", since too few others could be drawn", Hint: lessTrainingHint})
		}
	}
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
		case c.Blank:
			text = "left out of the model: " + tooFewValues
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
