// Package engine fits, fills, generates and checks one table. Each job is a line of stages, and data goes one way:
//
//	Fit       sample → infer → encode → protect → find rules → train
//	Impute    read → encode → predict → decode → keep rules → add intervals → write
//	Generate  request → propose → complete → repair → accept → disguise → write
//	Check     fit folds → read → weigh → blame → explain → write
//
// The root package checks the options, and turns the results into its public types.
// Here a cell is text, and a value is the number that a method sees of it.
package engine

import (
	"cmp"
	"errors"
	"sync"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/overlap"
	"github.com/impugen/impugen/internal/privacy"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// A Model has learned one table. It is safe for concurrent use.
type Model struct {
	Method   method.Method
	Training method.Training

	source   source
	columns  []encoded.Column // the values of a row, and any context
	terms    []codec.Term     // the source's columns, as rules see them
	rules    []*rule.Rule
	network  method.Model   // nil if there was nothing to learn
	replicas []method.Model // of the network, for multiple imputation
	related
	workers workerPool
	quotas  sync.Map // by copyTrial
	rates   sync.Map // by rateTrial
}

// source is what a model keeps of the table that it was fitted on.
type source struct {
	Rows       int           `json:"rows"`
	Dialect    table.Dialect `json:"dialect"`
	ImputeOnly bool          `json:"impute_only,omitempty"`
	Codec      *codec.Codec  `json:"codec"`
	Protection *protect.Plan `json:"protection"`
	Rules      []rule.Entry  `json:"rules,omitempty"`
	// OwnGapsOnly says that the fit left out what protects generated rows.
	OwnGapsOnly bool `json:"own_gaps_only,omitempty"`
	// Unobserved has, by column, the region of another column in which the fit saw only gaps.
	Unobserved map[int]overlap.Region `json:"unobserved,omitempty"`
	// Groups is set if the rows are related.
	Groups *groups `json:"groups,omitempty"`
	// Design is set if the fit had arms, a formula or weights.
	Design *design `json:"design,omitempty"`
	// KeysByValues makes a row's own values part of its key in a draw. A model of format 1 lacks it.
	KeysByValues bool `json:"keys_by_values,omitempty"`
	// Privacy is set if the model saw only a differentially private sample. Rows is then a noisy count.
	Privacy *privacy.Ledger `json:"privacy,omitempty"`
	// Measured, if set, is the distribution that such a sample came from.
	Measured *privacy.Distribution `json:"measured,omitempty"`
}

// compile derives what the source implies.
func (m *Model) compile() (err error) {
	m.columns = m.source.Codec.Columns()
	m.terms = m.source.Codec.Terms()
	if err := cmp.Or(m.source.Protection.Check(m.terms), m.checkUnobserved()); err != nil {
		return err
	}
	if m.source.Measured != nil {
		if err := m.source.Measured.Check(len(m.terms)); err != nil {
			return err
		}
	}
	m.rules, err = rule.Compile(m.source.Rules, m.source.Protection.Hide(m.terms))
	return err
}

// Replicas counts the networks for multiple imputation.
func (m *Model) Replicas() int { return len(m.replicas) }

// untrained reports whether the model has columns that it never learned.
func (m *Model) untrained() bool { return m.network == nil && len(m.columns) > 0 }

var errUntrained = errors.New("the model is not trained: it was fitted with OwnGapsOnly on a table with no gap to fill, or with GenerateOnly for other options")
