package impugen

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/impugen/impugen/internal/atomicfile"
	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/encoded"
	"github.com/impugen/impugen/internal/kernel"
	"github.com/impugen/impugen/internal/method"
	"github.com/impugen/impugen/internal/modelfile"
	"github.com/impugen/impugen/internal/protect"
	"github.com/impugen/impugen/internal/rule"
	"github.com/impugen/impugen/table"
)

// A Model has learned a table. It is safe for concurrent use.
type Model struct {
	source   source
	method   method.Method
	columns  []encoded.Column // the cells of a row
	network  method.Model     // nil if there was nothing to learn
	replicas []method.Model   // of the network, for multiple imputation
	training method.Training
	terms    []codec.Term // the source's columns, as rules see them
	rules    []*rule.Rule
	workers  workerPool
	quotas   sync.Map // by pilot
}

// source is what a model keeps of the table that it was fitted on.
type source struct {
	Rows       int           `json:"rows"`
	Dialect    table.Dialect `json:"dialect"`
	ImputeOnly bool          `json:"impute_only,omitempty"`
	Codec      *codec.Codec  `json:"codec"`
	Protection *protect.Plan `json:"protection"`
	Rules      []rule.Entry  `json:"rules,omitempty"`
	// KeysByValues makes a row's own values part of its key in a draw. A model of format 1 lacks it.
	KeysByValues bool `json:"keys_by_values,omitempty"`
}

// compile derives what the source implies.
func (m *Model) compile() (err error) {
	m.columns, m.terms = m.source.Codec.Columns(), m.source.Codec.Terms()
	m.rules, err = rule.Compile(m.source.Rules, m.terms)
	return cmp.Or(err, m.source.Protection.Check(m.terms))
}

// untrained reports whether the model has columns that it never learned.
func (m *Model) untrained() bool { return m.network == nil && len(m.columns) > 0 }

var errUntrained = errors.New("the model is not trained: it was fitted with OwnGapsOnly on a table with no gap to fill")

// Save writes the model to a file. If it fails, any old file is left whole.
// Unless the model is [FitOptions.Shareable], the file holds real values: guard it like the table.
func (m *Model) Save(name string) error {
	file, err := atomicfile.Create(name)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := m.Write(file); err != nil {
		return err
	}
	return file.Commit()
}

// Write writes the bytes that [Model.Save] puts in a file.
func (m *Model) Write(w io.Writer) (err error) {
	if m.untrained() {
		return errUntrained
	}
	file := modelfile.File{Method: m.method.Name}
	if file.Schema, err = json.Marshal(m.source); err != nil {
		return err
	}
	if file.Training, err = json.Marshal(m.training); err != nil {
		return err
	}
	if m.network != nil {
		file.State, file.Replicas = m.network.State(), m.replicaStates()
	}
	return modelfile.Write(w, file)
}

// Load reads a model from a file.
func Load(name string) (*Model, error) {
	var m *Model
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		m, err = Read(file)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// Read reads a model from the bytes that [Model.Write] wrote.
func Read(r io.Reader) (*Model, error) {
	if err := kernel.Check(); err != nil {
		return nil, err
	}
	file, err := modelfile.Read(r)
	if err != nil {
		return nil, err
	}
	m := new(Model)
	if m.method, err = findMethod(file.Method); err != nil {
		return nil, modelfile.TooNew("this version has no method %q", file.Method)
	}
	if err := recovered(func() error { return m.restore(file) }); err != nil {
		return nil, modelfile.Damaged(err)
	}
	return m, nil
}

func (m *Model) restore(file modelfile.File) (err error) {
	if err := cmp.Or(json.Unmarshal(file.Schema, &m.source), json.Unmarshal(file.Training, &m.training)); err != nil {
		return err
	}
	if m.source.Codec == nil || m.source.Rows < minRows {
		return errors.New("its schema is incomplete")
	}
	if file.Version == 1 {
		if err := m.source.migrateFormatOne(file.Schema); err != nil {
			return err
		}
	}
	if err := m.compile(); err != nil {
		return err
	}
	if len(m.columns) > 0 {
		m.network, err = m.method.Load(m.columns, file.State)
		err = cmp.Or(err, m.loadReplicas(file.Replicas))
	}
	return err
}
