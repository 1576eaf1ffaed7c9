package tabgenddpm

import (
	"slices"

	"github.com/impugen/impugen/internal/method/paper"
)

// The paper's network always sees the label y. So a row is drawn as p(y)·p(x | y): the label
// alone, given whatever is visible, and then the rest. This file has both sides of that.

// noLabel is the label's column in a model without one.
const noLabel = -1

// labelAloneShare is the share of the training rows with a hidden label that learn to draw it.
const labelAloneShare = 0.1

func (n *network) hidesLabel(row paper.Row) bool {
	return n.label != noLabel && row.States[n.label] == paper.Hidden
}

// hideLabelAlone makes the other hidden cells absent.
func (n *network) hideLabelAlone(row paper.Row) {
	for j, state := range row.States {
		if state == paper.Hidden && j != n.label {
			row.States[j] = paper.Absent
		}
	}
}

// maskLabel gives each training row that hides its label one of the two draws to learn.
func (n *network) maskLabel(rows []paper.Row) {
	for _, row := range rows {
		if !n.hidesLabel(row) {
			continue
		}
		row.States[n.label] = paper.Visible
		if !slices.Contains(row.States, paper.Hidden) || row.Stream.Float64() < labelAloneShare {
			row.States[n.label] = paper.Hidden
			n.hideLabelAlone(row)
		}
	}
}

// drawLabels draws each hidden label. It returns the rows that have more to draw, with their labels visible.
// Those share their codes and streams with the given rows.
func (a *ancestral) drawLabels(rows []paper.Row) (rest []paper.Row) {
	var alone []paper.Row
	for _, row := range rows {
		if a.hidesLabel(row) {
			first := row
			first.States = slices.Clone(row.States)
			a.hideLabelAlone(first)
			alone = append(alone, first)
			row.States = slices.Clone(row.States)
			row.States[a.label] = paper.Visible
		}
		if slices.Contains(row.States, paper.Hidden) {
			rest = append(rest, row)
		}
	}
	a.denoise(alone)
	return rest
}
