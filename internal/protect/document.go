package protect

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/impugen/impugen/internal/codec"
	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

// A column of JSON is read as a tree with a field at each leaf, so that the policy for
// columns also holds inside it. A position in one cell is read as a list of two numbers.

// A node is one place in the documents of a column.
type node struct {
	key      string // of an object's member, or a list's index
	name     string // the nearest key that is no index
	parent   *node
	children []*node
	isList   bool
	// rows have this place. Of those, so many have null in it, and so many a string.
	rows           []int
	nulls, strings int
	cells          map[int]string // by row
	field          *field
}

// What lies past these limits is left out of a fake.
const (
	maxDepth     = 6
	maxListItems = 4
	maxChildren  = 64
	maxLeaves    = 64
)

var positionText = regexp.MustCompile(`^((?:POINT ?)?\(?)(-?\d+\.\d{3,})(, ?|; ?| )(-?\d+\.\d{3,})(\)?)$`)

// asJSON returns "" for a cell that is no document.
func asJSON(cell string) string {
	if parts := positionText.FindStringSubmatch(cell); parts != nil {
		return "[" + parts[2] + "," + parts[4] + "]"
	}
	if personal.IsJSON(cell) {
		return cell
	}
	return ""
}

func areDocuments(distinct []string) bool {
	some := distinct[:min(len(distinct), 100)]
	others := slices.DeleteFunc(slices.Clone(some), func(cell string) bool { return asJSON(cell) != "" })
	return 2*len(others) < len(some)
}

// parseDocuments returns the tree of so many rows' cells.
func parseDocuments(name string, rows int, text func(row int) string) *node {
	root := &node{name: name}
	for i := range rows {
		if document := asJSON(text(i)); document != "" {
			decoder := json.NewDecoder(strings.NewReader(document))
			decoder.UseNumber()
			root.read(decoder, i, 0)
		}
	}
	return root
}

// read takes the next value of a valid document.
func (n *node) read(decoder *json.Decoder, row, depth int) {
	if !slices.Contains(n.rows[max(len(n.rows)-1, 0):], row) {
		n.rows = append(n.rows, row)
	}
	if n.cells == nil {
		n.cells = map[int]string{}
	}
	token, _ := decoder.Token()
	switch value := token.(type) {
	case json.Delim:
		n.isList = value == '['
		for index := 0; decoder.More(); index++ {
			n.nextChild(decoder, value == '[', index, depth).read(decoder, row, depth+1)
		}
		_, _ = decoder.Token() // the closing bracket
	case string:
		n.strings++
		n.cells[row] = value
	case json.Number:
		n.cells[row] = value.String()
	case bool:
		n.cells[row] = strconv.FormatBool(value)
	default:
		n.nulls++
	}
}

// nextChild reads a member's key. Past a limit, the child that it returns is in no tree.
func (n *node) nextChild(decoder *json.Decoder, inList bool, index, depth int) *node {
	child := &node{key: strconv.Itoa(index), name: n.name, parent: n}
	if !inList {
		token, _ := decoder.Token()
		child.key, _ = token.(string)
		child.name = child.key
	}
	if known := n.child(child.key); known != nil {
		return known
	}
	if depth < maxDepth && len(n.children) < maxChildren && (!inList || index < maxListItems) {
		n.children = append(n.children, child)
	}
	return child
}

func (n *node) child(key string) *node {
	if i := slices.IndexFunc(n.children, func(c *node) bool { return c.key == key }); i >= 0 {
		return n.children[i]
	}
	return nil
}

// counterpart finds the same place in another tree, or nil.
func (n *node) counterpart(root *node) *node {
	if n.parent == nil {
		return root
	}
	if parent := n.parent.counterpart(root); parent != nil {
		return parent.child(n.key)
	}
	return nil
}

func (n *node) leaves() (leaves []*node) {
	if n.children == nil && len(n.cells) > 0 && len(n.rows) >= MinPeople {
		return []*node{n}
	}
	for _, child := range n.children {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

// pairsWith reports whether two leaves are all that a list holds.
func (n *node) pairsWith(other *node) bool {
	return n != nil && other != nil && n.parent == other.parent && n.parent.isList && len(n.parent.children) == 2
}

// readDocuments returns the fields inside a column, if it holds documents.
func (f *field) readDocuments() (fields []*field, err error) {
	if !areDocuments(f.distinct()) {
		return nil, nil
	}
	f.document = parseDocuments(f.Name, len(f.rows), f.text)
	leaves := f.document.leaves()
	for _, leaf := range leaves[:min(len(leaves), maxLeaves)] {
		if leaf.field, err = leaf.asField(f); err != nil {
			return nil, err
		}
		fields = append(fields, leaf.field)
	}
	return fields, nil
}

// asField infers what a leaf holds, as if it were a table of one column.
func (n *node) asField(container *field) (*field, error) {
	leaf := &table.Table{Columns: []table.Column{{Name: n.name}}}
	for i := range container.rows {
		leaf.Rows = append(leaf.Rows, []string{n.cells[i]})
	}
	inferred, err := schema.Infer(leaf, schema.Overrides{})
	if err != nil { // as with a word among numbers
		inferred, err = schema.Infer(leaf, schema.Overrides{Categorical: []string{"#1"}})
	}
	if err != nil {
		return nil, err
	}
	c, _, err := codec.Fit(inferred, leaf, codec.Options{})
	if err != nil {
		return nil, err
	}
	return &field{Term: &c.Terms()[0], column: container.column, rows: leaf.Rows, leaf: n, plan: new(Column)}, nil
}
