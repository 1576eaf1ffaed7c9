package evaluate

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/report"
)

// notPrivate marks a report on a private model, which compares with real rows outside the budget.
const notPrivate = "This report is not private: it shows figures of the real table, and the model's guarantee does not cover them. Do not publish it."

// addLedger adds the model's ledger, and says that the report itself is outside it.
func addLedger(s *Summary, p *impugen.Privacy) {
	ledger := report.Table{Title: "Privacy ledger", Note: "The model is " + p.Guarantee + ".", Header: []string{"Stage", "Queries", "ρ", "Share", "δ"}}
	add := func(name string, figures ...string) {
		ledger.Rows = append(ledger.Rows, report.Row{Name: name, Figures: figures})
	}
	short := func(x float64) string { return fmt.Sprintf("%.3g", x) }
	for _, stage := range p.Stages {
		add(stage.Name, strconv.Itoa(stage.Queries), short(stage.Rho), fmt.Sprintf("%.1f%%", 100*stage.Rho/p.Rho), short(stage.Delta))
	}
	add("conversion to ε", "", "", "", short(p.ConversionDelta))
	page := s.page
	page.Warning, page.Scores = notPrivate, slices.Insert(page.Scores, 0, ledger)
	for _, assumption := range p.Assumptions {
		page.Notes = append(page.Notes, "The guarantee assumes: "+assumption+".")
	}
	*s = summarise(page)
	s.Notes = slices.Insert(s.Notes, 0, notPrivate)
}
