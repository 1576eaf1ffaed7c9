package impugen

import (
	"slices"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/privacy"
)

// Privacy is the ledger of a model that was fitted with [FitOptions.Epsilon]. It may be published with the model.
type Privacy struct {
	// The model is (Epsilon, Delta)-differentially private for the addition or removal of one Unit, "row" or "person".
	Epsilon float64 `json:"epsilon"`
	Delta   float64 `json:"delta"`
	Unit    string  `json:"unit"`
	// Person names the column of people. At most RowsPerPerson of each one's rows were used.
	Person        string `json:"person,omitempty"`
	RowsPerPerson int    `json:"rows_per_person,omitempty"`
	// Rho is the budget in zero-concentrated differential privacy, which gives Epsilon at ConversionDelta.
	// The Stages share Rho, and the rest of Delta.
	Rho             float64        `json:"rho"`
	ConversionDelta float64        `json:"conversion_delta"`
	Stages          []PrivacyStage `json:"stages"`
	// Assumptions list what was taken on trust or as public, and so was not paid for.
	Assumptions []string `json:"assumptions"`
	// Guarantee says the first three fields in words.
	Guarantee string `json:"guarantee"`
}

// A PrivacyStage is what the queries of one purpose spent.
type PrivacyStage struct {
	Name    string  `json:"name"`
	Queries int     `json:"queries"`
	Rho     float64 `json:"rho"`
	Delta   float64 `json:"delta"`
}

// describePrivacy returns nil for nil.
func describePrivacy(l *privacy.Ledger) *Privacy {
	if l == nil {
		return nil
	}
	p := &Privacy{
		Epsilon: l.Epsilon, Delta: l.Delta, Unit: l.Unit, Person: l.Person, RowsPerPerson: l.RowsPerPerson,
		Rho: l.Rho, ConversionDelta: l.ConversionDelta, Assumptions: slices.Clone(l.Assumptions), Guarantee: l.Guarantee(),
	}
	for _, stage := range l.Stages {
		p.Stages = append(p.Stages, PrivacyStage(stage))
	}
	return p
}

func (o FitOptions) privacy() privacy.Options {
	return privacy.Options{Epsilon: o.Epsilon, Delta: o.Delta, RowsPerPerson: o.RowsPerPerson, Progress: o.Measuring}
}

func (o FitOptions) checkPrivacy() error {
	switch {
	case o.Epsilon == 0 && (o.Delta != 0 || o.RowsPerPerson != 0):
		return fault.Usagef("%v and %v need %v", fault.Delta, fault.RowsPerPerson, fault.Epsilon)
	case o.Epsilon == 0:
		return nil
	case len(o.Columns.Group) > 0 || o.Columns.Order != "":
		return fault.Usagef("a private fit takes each row alone, so %v cannot go with %v or %v", fault.Epsilon, fault.Group, fault.Order)
	case o.OwnGapsOnly:
		return fault.WithHint(fault.Usagef("a filled table keeps its real cells, so it is not private, whatever %v is", fault.Epsilon),
			"to release the table, generate a synthetic one with that option")
	}
	return o.privacy().Check()
}
