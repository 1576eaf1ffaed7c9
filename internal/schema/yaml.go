package schema

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/internal/schema/calendar"
)

// File is a parsed schema file. It need not list every column.
type File struct {
	Rules   Rules
	name    string
	entries []entry
	// unmarked says that inspect wrote the file, but not what it read in the data.
	unmarked bool
}

type entry struct {
	column string
	line   int
	Declaration
}

const fileHeader = `# Edit this file and pass it back with %v. Whatever it leaves out is inferred.
#   kind:       %s
#   missing:    [NA, -999]           what counts as a gap, besides a blank
#   levels:     [low, medium, high]  the order of an ordered column
#   min, max:   bounds on new numbers, dates and times
#   decimal:    "," or "."
#   date_order: dmy, mdy or ymd
#   first_year: the first of the hundred years that two digits stand for
#   fill:       false leaves the column's gaps as they are
#   person:     true for the column that says whose row it is
#   public:     true for a column whose values name no one, and so need no fakes
#   from_data:  what was read in the data, which a private fit finds anew; delete it there to declare it public
`

// Marshal writes the schema as a file for a user to edit.
func (s *Schema) Marshal(rules Rules) ([]byte, error) {
	columns := &yaml.Node{Kind: yaml.MappingNode}
	for _, c := range s.Columns {
		var settings yaml.Node
		if err := settings.Encode(c.marked()); err != nil {
			return nil, err
		}
		settings.Content[1].LineComment = strings.Join(strings.Fields(c.Why), " ")
		columns.Content = append(columns.Content, textNode(c.Name), &settings)
	}
	out := bytes.NewBufferString(fmt.Sprintf(fileHeader, fault.Schema, kindNames()))
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: append([]*yaml.Node{textNode("columns"), columns}, rules.nodes()...)})
	return out.Bytes(), errors.Join(err, encoder.Close())
}

func kindNames() string {
	names := make([]string, len(Kinds))
	for i, kind := range Kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, ", ")
}

// Parse reads a schema file. The name is for messages.
func Parse(name string, data []byte) (*File, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, fault.WithHint(fault.Usagef("%s: %s", name, strings.TrimPrefix(err.Error(), "yaml: ")),
			"it must be YAML, as %v writes: indent with spaces and not tabs, put a plain space after each colon, and quote a rule that starts with a backtick", fault.WriteSchema)
	}
	if len(document.Content) == 0 {
		return &File{name: name}, nil
	}
	f, err := ParseNode(name, document.Content[0])
	if isUnmarked(data) {
		f.markAll()
	}
	return f, err
}

// ParseNode reads a schema that is a part of a larger file.
func ParseNode(name string, node *yaml.Node) (*File, error) {
	f := &File{name: name}
	return f, f.eachPair(node, "columns:", func(key, value *yaml.Node) error {
		switch key.Value {
		case "columns":
			return f.eachPair(value, "column names, each with its settings", f.addEntry)
		case rulesKey:
			return f.addRules(key, value)
		case foundRulesKey:
			return f.eachPair(value, "rules, each with true or false", f.addFoundRule)
		}
		return fault.WithHint(f.errorAt(key.Line, "unknown key %q", key.Value), "list the columns under columns: and the rules under rules:, as %v does", fault.WriteSchema)
	})
}

// Missing lists the declared spellings of a gap, by the name that the file gives each column.
func (f *File) Missing() map[string][]string {
	tokens := map[string][]string{}
	for _, e := range f.entries {
		if e.Missing != nil {
			tokens[strings.TrimSpace(e.column)] = *e.Missing
		}
	}
	return tokens
}

func (f *File) errorAt(line int, format string, args ...any) error {
	return fault.Usagef("%s: line %d: %s", f.name, line, fmt.Sprintf(format, args...))
}

func (f *File) eachPair(node *yaml.Node, expected string, visit func(key, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode && node.Tag != "!!null" {
		return f.errorAt(node.Line, "expected %s", expected)
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		if err := visit(unalias(node.Content[i]), unalias(node.Content[i+1])); err != nil {
			return err
		}
	}
	return nil
}

func unalias(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

func (f *File) addEntry(name, settings *yaml.Node) error {
	e := entry{column: name.Value, line: name.Line}
	seen := map[string]bool{}
	err := f.eachPair(settings, "settings, such as kind: category", func(key, value *yaml.Node) error {
		if seen[key.Value] {
			return f.errorAt(key.Line, "%s is set twice", key.Value)
		}
		seen[key.Value] = true
		if err := e.set(key.Value, value); err != nil {
			return f.errorAt(key.Line, "column %q: %v", e.column, err)
		}
		return nil
	})
	if e.Levels != nil && e.Kind == "" {
		e.Kind = Ordered
	}
	if e.Levels != nil && !e.Kind.HasLevels() && err == nil {
		err = f.errorAt(e.line, "column %q: the kind %s has no levels", e.column, e.Kind)
	}
	f.entries = append(f.entries, e)
	return err
}

// set takes values as they are written, so that null, no and 007 stay those words.
func (d *Declaration) set(key string, value *yaml.Node) (err error) {
	switch key {
	case "kind":
		d.Kind, err = oneOf(key, value, slices.Concat(Kinds, []Kind{anyPersonal}))
	case "date_order":
		d.DateOrder, err = oneOf(key, value, calendar.Orders)
	case "first_year":
		if value.Decode(&d.FirstYear) != nil || d.FirstYear < 1000 || d.FirstYear > calendar.LastCentury {
			err = errors.New("first_year must be a year of four digits, such as 1930")
		}
	case "decimal":
		d.Decimal, err = oneOf(key, value, []string{".", ","})
	case "missing":
		d.Missing = new([]string)
		*d.Missing, err = words(key, value)
	case "levels":
		d.Levels, err = words(key, value)
	case "min":
		d.Min, err = word(key, value)
	case "max":
		d.Max, err = word(key, value)
	case "fill":
		err = decodeBoolean(key, value, &d.Fill)
	case "person":
		err = decodeBoolean(key, value, &d.Person)
	case "public":
		err = decodeBoolean(key, value, &d.Public)
	case "from_data":
		err = d.setFromData(value)
	default:
		err = fmt.Errorf("unknown key %q; the keys are kind, missing, levels, min, max, decimal, date_order, first_year, fill, person, public and from_data", key)
	}
	return err
}

func (d *Declaration) setFromData(settings *yaml.Node) error {
	if settings.Kind != yaml.MappingNode {
		return errors.New("from_data takes settings, as in {kind: integer}")
	}
	d.FromData = new(Declaration)
	for i := 0; i+1 < len(settings.Content); i += 2 {
		key := settings.Content[i].Value
		if !slices.Contains([]string{"kind", "missing", "levels", "decimal", "date_order", "first_year"}, key) {
			return fmt.Errorf("%s is never read in the data, so from_data cannot have it", key)
		}
		if err := d.FromData.set(key, unalias(settings.Content[i+1])); err != nil {
			return err
		}
	}
	return nil
}

func decodeBoolean(key string, value *yaml.Node, into any) error {
	if value.Decode(into) != nil {
		return fmt.Errorf("%s must be true or false", key)
	}
	return nil
}

func word(key string, value *yaml.Node) (string, error) {
	if value.Kind != yaml.ScalarNode {
		return "", fmt.Errorf("%s takes plain values; quote one that has punctuation", key)
	}
	return strings.TrimSpace(value.Value), nil
}

func words(key string, value *yaml.Node) ([]string, error) {
	items := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		items = value.Content
	}
	var all []string
	seen := map[string]bool{}
	for _, item := range items {
		text, err := word(key, unalias(item))
		if err != nil {
			return nil, err
		}
		if seen[text] {
			return nil, fmt.Errorf("%s lists %q twice", key, text)
		}
		all = append(all, text)
		seen[text] = true
	}
	return trimAll(all), nil
}

func oneOf[T ~string](key string, value *yaml.Node, choices []T) (T, error) {
	choice := T(strings.ToLower(value.Value))
	if slices.Contains(choices, choice) || choice == "" && value.Kind == yaml.ScalarNode {
		return choice, nil
	}
	return "", fmt.Errorf("unknown %s %q; it is one of %q", key, value.Value, choices)
}

// resolve returns the declaration of each named column. Entries that share a
// name go to the columns of that name in turn, if there are as many of each.
func (f *File) resolve(names []string) ([]Declaration, error) {
	declarations := make([]Declaration, len(names))
	if f == nil {
		return declarations, nil
	}
	listed, used, lines := map[string]int{}, map[string]int{}, map[int]int{}
	for _, e := range f.entries {
		listed[e.column]++
	}
	for _, e := range f.entries {
		j, err := Find(names, e.column)
		positions := positionsOf(names, e.column)
		if len(positions) == listed[e.column] {
			j, err = positions[used[e.column]], nil
			used[e.column]++
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", f.name, e.line, err)
		}
		first, twice := lines[j]
		if twice {
			return nil, f.errorAt(e.line, "column %q is already described at line %d", e.column, first)
		}
		declarations[j], lines[j] = e.Declaration, e.line
	}
	return declarations, nil
}
