package impugen

import (
	"github.com/impugen/impugen/internal/link"
	"github.com/impugen/impugen/table"
)

// A DatabaseDescription says how a database's tables are linked, and what becomes of each.
type DatabaseDescription struct {
	Tables []TableDescription `json:"tables"`
	Links  []LinkDescription  `json:"links"`
	Notes  []Note             `json:"notes"`
	// Catalog is what the source declares, and so what an output must be able to hold.
	Catalog table.Catalog `json:"-"`

	model *link.Model
}

// TableDescription is one table of a [DatabaseDescription]. Its columns are those that its model draws, which keys and copies are not.
type TableDescription struct {
	Name string `json:"name"`
	// Action is generate, copy or skip, for the reason Why.
	Action string `json:"action"`
	Why    string `json:"action_why,omitempty"`
	// People says that each row is a person. Otherwise Owner, if set, is the table of the people whose rows they are.
	People     bool     `json:"people"`
	Owner      string   `json:"owner,omitempty"`
	PrimaryKey []string `json:"primary_key"`
	// Context names what its model knows of related rows.
	Context []string `json:"context"`
	Description
}

// LinkDescription is one foreign key of a [DatabaseDescription].
type LinkDescription struct {
	Child   string   `json:"child"`
	Columns []string `json:"columns"`
	Parent  string   `json:"parent"`
	To      []string `json:"to"`
	// Found gives the evidence for a key that was not declared.
	Found string `json:"found,omitempty"`
	// Deferred says that the key closes a cycle, so a row gets it after its cells.
	Deferred bool `json:"deferred,omitempty"`
}

// Plan returns the tables as YAML, to edit and pass back as the Schema in [ColumnOptions].
func (d *DatabaseDescription) Plan() ([]byte, error) { return d.model.Plan() }

// CheckScale refuses a scale at which some table's keys would run out, so that a caller can know before any training.
func (d *DatabaseDescription) CheckScale(scale float64) error { return d.model.CheckScale(scale) }

// Describe says what the model found in its source, and how it was trained.
func (m *DatabaseModel) Describe() *DatabaseDescription { return describeDatabase(m.model) }

func describeDatabase(m *link.Model) *DatabaseDescription {
	d := &DatabaseDescription{Links: []LinkDescription{}, Notes: publicNotes(m.Notes), Catalog: m.Catalog, model: m}
	for _, t := range m.Tables {
		own := TableDescription{
			Name: t.Name, Action: string(t.Action), Why: t.Why, People: t.People, PrimaryKey: t.Names(t.Key), Context: []string{}, Description: *describe(m.Profile(t)),
		}
		if t.Person != nil {
			own.Owner = m.Tables[m.Links[t.Person[len(t.Person)-1]].Parent].Name
		}
		for _, f := range t.Context {
			own.Context = append(own.Context, f.Name)
		}
		if t.Engine() != nil {
			own.Training = (&Model{t.Engine()}).Describe().Training
		}
		d.Tables = append(d.Tables, own)
	}
	for _, l := range m.Links {
		child, parent := m.Tables[l.Child], m.Tables[l.Parent]
		d.Links = append(d.Links, LinkDescription{child.Name, child.Names(l.Columns), parent.Name, parent.Names(l.To), l.Found, l.Deferred})
	}
	return d
}
