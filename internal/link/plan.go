package link

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

var editPlan = fault.Textf("edit the plan that %v writes, and pass it in %v", fault.WriteSchema, fault.Schema)

// A tablePlan is what the user says of one table. What is nil is inferred.
type tablePlan struct {
	Action     Action
	People     *bool
	PrimaryKey *[]string
	Links      *[]table.ForeignKey
	Checks     *bool
	overrides  schema.Overrides
	rules      schema.Rules

	name, file string
	line       int
}

func (p *tablePlan) blame(err error) error {
	return fault.Usagef("%s: line %d: table %q: %v", p.file, p.line, p.name, err)
}

// IsPlan tells the plan of a database from the schema file of one table.
func IsPlan(text []byte) bool { return tablesKey.Match(text) }

var tablesKey = regexp.MustCompile(`(?m)^(\x{FEFF})?tables:`)

// CheckPlan reports what is wrong with a plan whatever the database.
func CheckPlan(name string, text []byte) error {
	_, err := parsePlan(name, text)
	return err
}

func parsePlan(name string, text []byte) (plans []*tablePlan, err error) {
	var document struct{ Tables yaml.Node }
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	if err := decoder.Decode(&document); err != nil || document.Tables.Kind != yaml.MappingNode {
		return nil, fault.WithHint(fault.Usagef("%s: it is not the plan of a database%s", name, yamlProblem(err)), "list each table under tables:, as %v does", fault.WriteSchema)
	}
	for pair := range slices.Chunk(document.Tables.Content, 2) {
		p := &tablePlan{name: pair[0].Value, file: name, line: pair[0].Line}
		if err := p.parse(pair[1]); err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	return plans, nil
}

func yamlProblem(err error) string {
	_, unknown := errors.AsType[*yaml.TypeError](err)
	if unknown || err == nil {
		return ""
	}
	return " (" + strings.TrimPrefix(err.Error(), "yaml: ") + ")"
}

// parse leaves to package schema the keys that a single table's file has.
func (p *tablePlan) parse(settings *yaml.Node) (err error) {
	if settings.Kind != yaml.MappingNode && settings.Tag != "!!null" {
		return p.blame(errors.New("expected settings, such as action: copy"))
	}
	rest := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(settings.Content, 2) {
		key, value := pair[0].Value, pair[1]
		switch key {
		case "action":
			p.Action = Action(value.Value)
			if !slices.Contains([]Action{Generate, Copy, Skip}, p.Action) {
				err = errors.New("the action is generate, copy or skip")
			}
		case "people":
			err = decode(value, &p.People, "people is true or false")
		case "checks":
			err = decode(value, &p.Checks, "checks is true or false")
		case "primary_key":
			err = decode(value, &p.PrimaryKey, "primary_key is a list of columns, such as [id]")
		case "links":
			err = p.parseLinks(value)
		default:
			rest.Content = append(rest.Content, pair...)
		}
		if err != nil {
			p.line = value.Line
			return p.blame(err)
		}
	}
	p.overrides.File, err = schema.ParseNode(p.file, rest)
	p.rules = p.overrides.File.Rules
	return err
}

func decode(value *yaml.Node, into any, expected string) error {
	if value.Decode(into) != nil {
		return errors.New(expected)
	}
	return nil
}

var linkPattern = regexp.MustCompile(`^(.+?)\s*->\s*(.+?)\s*(?:\(([^()]+)\))?$`)

func (p *tablePlan) parseLinks(value *yaml.Node) error {
	const expected = "links is a list, with lines such as  - customer_id -> customers(id)"
	var lines []string
	if err := decode(value, &lines, expected); err != nil {
		return err
	}
	p.Links = new([]table.ForeignKey)
	split := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) }
	for _, line := range lines {
		parts := linkPattern.FindStringSubmatch(line)
		if parts == nil {
			return errors.New(expected)
		}
		*p.Links = append(*p.Links, table.ForeignKey{Columns: split(parts[1]), Parent: parts[2], To: split(parts[3])})
	}
	return nil
}

// readPlan gives each table its part of the plan file and of the options, which win.
func (a *analysis) readPlan(options engine.ColumnOptions) error {
	listed, err := parsePlan(cmp.Or(options.SchemaName, "schema"), options.Schema)
	if err != nil {
		return err
	}
	a.plans = make([]*tablePlan, len(a.Tables))
	for _, p := range listed {
		t := a.table(p.name)
		if t == nil {
			return p.blame(errors.New("the database has no such table"))
		}
		a.plans[t.Index] = p
	}
	for k, t := range a.Tables {
		a.plans[k] = cmp.Or(a.plans[k], &tablePlan{name: t.Name})
		a.plans[k].overrides.Missing = options.NA
		a.plans[k].rules.Dropped = slices.Concat(a.plans[k].rules.Dropped, options.DropRules)
	}
	if options.Person != "" {
		t := a.table(options.Person)
		if t == nil {
			return fault.Usagef("in a database, %v names the table of people, and there is no table %q", fault.Person, options.Person)
		}
		a.plans[t.Index].People = new(true)
	}
	return cmp.Or(
		a.distribute(fault.Categorical, options.Categorical, func(o *schema.Overrides) *[]string { return &o.Categorical }),
		a.distribute(fault.Numeric, options.Numeric, func(o *schema.Overrides) *[]string { return &o.Numeric }),
		a.distribute(fault.Ignore, options.Ignore, func(o *schema.Overrides) *[]string { return &o.Ignore }),
		a.distribute(fault.Personal, options.Personal, func(o *schema.Overrides) *[]string { return &o.Personal }),
		a.distribute(fault.Public, options.Public, func(o *schema.Overrides) *[]string { return &o.Public }))
}

// distribute takes names such as orders.total, or total for that column of every table.
func (a *analysis) distribute(option fault.Text, names []string, list func(*schema.Overrides) *[]string) error {
	for _, name := range names {
		found := false
		for _, t := range a.Tables {
			j := t.column(strings.TrimPrefix(name, t.Name+"."))
			if j >= 0 {
				own := list(&a.plans[t.Index].overrides)
				*own, found = append(*own, t.Columns[j].Name), true
			}
		}
		if !found {
			return fault.WithHint(fault.Usagef("%v: no table has a column %q", option, name), "name one as TABLE.COLUMN; %v lists them", fault.Inspect)
		}
	}
	return nil
}

const planHeader = `# Edit this file and pass it back with %v. Whatever it leaves out is inferred.
#   action:      generate, copy (the real rows, never scaled) or skip (no rows)
#   people:      true if each row is a person, whose rows in other tables protection counts as one
#   primary_key: [id]
#   links:       - customer_id -> customers(id)       these replace the found ones
#   checks:      false leaves the table's CHECK constraints to the database
#   columns:     as in the schema file of one table
#   rules:       - placed >= customers.signed_up
#                - total == sum(lines.price * lines.quantity)
`

// Plan writes the file that a user edits.
func (m *Model) Plan() ([]byte, error) {
	tables := &yaml.Node{Kind: yaml.MappingNode}
	for _, t := range m.Tables {
		settings, err := m.planOf(t)
		if err != nil {
			return nil, err
		}
		tables.Content = append(tables.Content, textNode(t.Name, ""), settings)
	}
	out := bytes.NewBufferString(fmt.Sprintf(planHeader, fault.Schema))
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode("tables", ""), tables}})
	return out.Bytes(), errors.Join(err, encoder.Close())
}

func textNode(text, comment string) *yaml.Node {
	node := &yaml.Node{LineComment: strings.Join(strings.Fields(comment), " ")}
	node.SetString(text)
	return node
}

func (m *Model) planOf(t *Table) (*yaml.Node, error) {
	key, links := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}, &yaml.Node{Kind: yaml.SequenceNode}
	for _, name := range t.Names(t.Key) {
		key.Content = append(key.Content, textNode(name, ""))
	}
	for _, l := range only(m.Links, func(l *Link) bool { return l.Child == t.Index }) {
		parent := m.Tables[l.Parent]
		text := fmt.Sprintf("%s -> %s(%s)", strings.Join(t.Names(l.Columns), ", "), parent.Name, strings.Join(parent.Names(l.To), ", "))
		links.Content = append(links.Content, textNode(text, l.Found))
	}
	settings := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{
		textNode("action", ""), textNode(string(t.Action), t.Why),
		textNode("people", ""), {Kind: yaml.ScalarNode, Value: fmt.Sprint(t.People)},
		textNode("primary_key", ""), key,
		textNode("links", ""), links,
	}}
	if t.Action != Generate {
		return settings, nil
	}
	profile := m.Profile(t)
	text, err := profile.Schema.Marshal(profile.SchemaRules())
	var own yaml.Node
	if err := cmp.Or(err, yaml.Unmarshal(text, &own)); err != nil {
		return nil, err
	}
	own.HeadComment = ""
	for _, node := range own.Content[0].Content {
		node.HeadComment = ""
		settings.Content = append(settings.Content, node)
	}
	return settings, nil
}
