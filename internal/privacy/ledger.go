package privacy

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/impugen/impugen/internal/privacy/budget"
	"github.com/impugen/impugen/internal/privacy/domain"
)

// A Ledger is that of the root package, which documents it.
type Ledger struct {
	Epsilon         float64        `json:"epsilon"`
	Delta           float64        `json:"delta"`
	Unit            string         `json:"unit"`
	Person          string         `json:"person,omitempty"`
	RowsPerPerson   int            `json:"rows_per_person,omitempty"`
	Rho             float64        `json:"rho"`
	ConversionDelta float64        `json:"conversion_delta"`
	Stages          []budget.Stage `json:"stages"`
	Assumptions     []string       `json:"assumptions"`
	Notes           []string       `json:"notes"`
}

// The units.
const (
	Row    = "row"
	Person = "person"
)

// openLedger lists what is taken on trust.
func openLedger(options Options, columns []*domain.Column, missing []string) *Ledger {
	l := &Ledger{Epsilon: options.Epsilon, Delta: options.Delta, Unit: Row}
	l.Assume("the column names, and how their line is spelled, are public")
	l.Assume("the file is well formed, and no row holds totals or other values that come from other rows")
	for j, c := range columns {
		if c.Declared.Person {
			l.Unit, l.Person = Person, c.Name
			if c.Name == "" {
				l.Person = fmt.Sprintf("#%d", j+1)
			}
			l.Assume("all of a person's rows have the same value in %q", l.Person)
		}
	}
	if options.RowsPerPerson > 0 {
		l.Assume("declared: the cap on a person's rows is %d", options.RowsPerPerson)
	}
	if len(missing) > 0 {
		l.Assume("declared: a gap may be spelled %q", missing)
	}
	for _, c := range columns {
		declared := c.Declared.String()
		if declared != "" {
			l.Assume("declared of %q: %s", c.Name, declared)
		}
	}
	return l
}

// Guarantee completes the sentence "The model is …".
func (l *Ledger) Guarantee() string {
	unit := "each row, not each person"
	if l.Unit == Person {
		unit = fmt.Sprintf("each person in %q, from at most %s each", l.Person, english.Plural(l.RowsPerPerson, "row", ""))
	}
	return fmt.Sprintf("differentially private, with ε = %v and δ = %v, for %s", l.Epsilon, l.Delta, unit)
}

// Assume lists something that was not paid for.
func (l *Ledger) Assume(format string, args ...any) {
	l.Assumptions = append(l.Assumptions, fmt.Sprintf(format, args...))
}

func (l *Ledger) notef(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}

func (l *Ledger) close(account *budget.Accountant, columns []*domain.Column) {
	l.Rho, l.ConversionDelta, l.Stages = account.Rho, account.ConversionDelta, account.Stages
	if l.Unit == Person {
		l.RowsPerPerson = account.Rows
	}
	for _, c := range columns {
		if c.Note != "" {
			l.notef("column %q: %s", c.Name, c.Note)
		}
	}
}
