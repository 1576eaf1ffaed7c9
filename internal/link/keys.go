package link

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/personal"
	"github.com/impugen/impugen/internal/schema"
	"github.com/impugen/impugen/table"
)

var nameWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|[\p{Lo}\d]+`)

func wordsOf(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord.FindAllString(name, -1), " ")))
}

func squeeze(name string) string { return strings.Join(wordsOf(name), "") }

// singulars lists what one row of a table may be called, the likeliest first: dim_categories gives category.
func (t *Table) singulars() (names []string) {
	words := wordsOf(t.Name[strings.LastIndexByte(t.Name, '.')+1:])
	if len(words) > 1 && slices.Contains(strings.Fields("dataset data table export list"), words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	for start := range words {
		name := strings.Join(words[start:], "")
		for _, ending := range [][2]string{{"people", "person"}, {"children", "child"}, {"ies", "y"}, {"s", ""}, {"es", ""}, {"", ""}} {
			if stem, ok := strings.CutSuffix(name, ending[0]); ok && stem+ending[1] != "" {
				names = append(names, stem+ending[1])
			}
		}
	}
	return names
}

var keyWords = strings.Fields("id key code no nr num number uuid guid ref")

// namesKeyOf reports whether a name ends as customer_id does for the table customers.
func namesKeyOf(name string, t *Table) bool {
	words := wordsOf(name)
	for start := range words {
		ending := strings.Join(words[start:], "")
		for _, one := range t.singulars() {
			rest, isPrefix := strings.CutPrefix(ending, one)
			first, isSuffix := strings.CutSuffix(ending, one)
			if isPrefix && slices.Contains(keyWords, rest) || isSuffix && first == "id" {
				return true
			}
		}
	}
	return false
}

func namesAnyKey(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && (slices.Contains(keyWords, words[len(words)-1]) || words[0] == "id" || strings.HasSuffix(words[len(words)-1], "id") && len(words) == 1)
}

func (a *analysis) isUnique(t *Table, j int) bool {
	s := a.surveys[t.Index].columns[j]
	return s.unique() && s.present == t.Rows && t.Columns[j].inferred.Gaps == 0
}

// findPrimaryKey takes a column that never repeats: one that is named after the table, or id, or else the first if it is a code.
func (a *analysis) findPrimaryKey(t *Table) {
	if t.Key != nil || a.plans[t.Index].PrimaryKey != nil {
		return
	}
	isOthers := func(name string) bool {
		return t.Rows < fewRows && slices.ContainsFunc(a.Tables, func(other *Table) bool { return namesKeyOf(name, other) })
	}
	for _, suits := range []func(j int, c *Column) bool{
		func(_ int, c *Column) bool { return squeeze(c.Name) == "id" },
		func(_ int, c *Column) bool { return namesKeyOf(c.Name, t) },
		func(j int, c *Column) bool {
			return j == 0 && (namesAnyKey(c.Name) || c.Kind == schema.Identifier) && !isOthers(c.Name)
		},
	} {
		for j, c := range t.Columns {
			if t.Key == nil && a.isUnique(t, j) && suits(j, c) {
				t.Key, t.KeyFound = []int{j}, true
			}
		}
	}
}

const (
	// fewRows is the size under which a column may well never repeat by chance.
	fewRows = 20
	// leastIncluded is the share of a column's values that a parent must have, if their names agree.
	leastIncluded = 0.9
)

// findLinks looks for the foreign keys of a table that declares none.
func (a *analysis) findLinks(t *Table) {
	if len(a.definition(t).ForeignKeys) > 0 || a.plans[t.Index].Links != nil {
		return
	}
	declaresKeys := slices.ContainsFunc(a.Catalog.Tables, func(d table.Definition) bool { return len(d.ForeignKeys) > 0 })
	for j, c := range t.Columns {
		if c.inferred.Distinct == 0 || c.Kind == schema.Ignored {
			continue
		}
		for _, sign := range only(linkSigns, func(sign linkSign) bool { return sign.isStrong || !declaresKeys }) {
			found := a.parentsBy(sign, t, j)
			if len(found) == 1 || len(found) > 1 && sign.isStrong {
				a.add(found[0])
				break
			}
		}
	}
}

// A candidate is a column whose values may be keys of a parent.
type candidate struct {
	child, parent *Table
	column, key   *Column
	isPrimary     bool // the key is the parent's primary one
	repeats       bool // the column's values do
	included      float64
}

// leadsKeyless reports whether the key is the first column of a parent that has no primary one.
func (c candidate) leadsKeyless() bool { return c.parent.Key == nil && c.parent.Columns[0] == c.key }

// A linkSign is evidence for a foreign key, beyond its values being among the parent's.
type linkSign struct {
	why string
	// isStrong takes the first of several parents, and needs few values to go by. It also counts where other tables declare their keys.
	isStrong bool
	holds    func(c candidate) bool
}

var ownParents = strings.Fields("parent manager supervisor boss reports referrer referred reply mother father predecessor previous")

// linkSigns has the strongest first.
var linkSigns = []linkSign{
	{"it is named after the table", true, func(c candidate) bool {
		isNamed := namesKeyOf(c.column.Name, c.parent) || slices.Contains(c.parent.singulars(), squeeze(c.column.Name)) && !c.column.isQuantity()
		return isNamed && (c.isPrimary || squeeze(c.column.Name) == squeeze(c.key.Name) && c.child != c.parent)
	}},
	{"it is named like the table's key", false, func(c candidate) bool {
		name, key := squeeze(c.column.Name), squeeze(c.key.Name)
		isLabel := name == key && c.leadsKeyless() && !c.key.isQuantity()
		return c.repeats && (isLabel || c.isPrimary && strings.HasSuffix(name, key) && !slices.Contains(keyWords, key))
	}},
	{"it is named like a row's superior", false, func(c candidate) bool {
		isSuperior := slices.ContainsFunc(wordsOf(c.column.Name), func(word string) bool { return slices.Contains(ownParents, word) })
		isKey := namesAnyKey(c.column.Name) || len(wordsOf(c.column.Name)) == 1 || slices.Contains([]string{"to", "by"}, wordsOf(c.column.Name)[1])
		return c.child == c.parent && c.isPrimary && isSuperior && isKey && c.included == 1
	}},
	{"both are named like people", false, func(c candidate) bool {
		isPerson := personal.SubjectOf(c.column.Name) == personal.People && (namesAnyKey(c.column.Name) || slices.Contains(wordsOf(c.column.Name), "by"))
		return c.child != c.parent && c.isPrimary && c.repeats && isPerson && c.parent.subject() == personal.People && c.included == 1
	}},
	{"it has the same codes", false, func(c candidate) bool {
		return (c.isPrimary || c.leadsKeyless()) && c.repeats && c.column.Style == nil && c.column.Layout == nil && c.column.inferred.Distinct >= 5 && c.included >= 0.99
	}},
}

// nameIn is the length of the longest name for a table's row that a column's name has.
func (t *Table) nameIn(column string) (longest int) {
	for _, name := range t.singulars() {
		if strings.Contains(squeeze(column), name) {
			longest = max(longest, len(name))
		}
	}
	return longest
}

// parentsBy puts first the parent that the column names most fully: order_line_id is the key of order_lines and not of lines,
// and role_id is the key of roles and not of user_roles.
func (a *analysis) parentsBy(sign linkSign, t *Table, j int) (found []*Link) {
	values := a.surveys[t.Index].columns[j]
	for _, parent := range a.Tables {
		for k, key := range parent.Columns {
			c := candidate{t, parent, t.Columns[j], key, slices.Equal(parent.Key, []int{k}), !values.unique(), 1}
			isOwnKey := slices.Equal(t.Key, []int{j}) && (parent == t || namesKeyOf(c.column.Name, t) && !namesKeyOf(key.Name, parent))
			if isOwnKey || len(wordsOf(c.column.Name)) == 0 || !sign.holds(c) || !a.isUnique(parent, k) {
				continue
			}
			var sure bool
			c.included, sure = values.shareIn(a.surveys[parent.Index].columns[k], c.column.Missing)
			if c.included >= leastIncluded && (sure || sign.isStrong) && sign.holds(c) && !a.refersTo(parent, t) {
				why := fmt.Sprintf("%s, which has %d%% of its values", sign.why, int(100*c.included))
				found = append(found, &Link{Child: t.Index, Parent: parent.Index, Columns: []int{j}, To: []int{k}, Found: why})
			}
		}
	}
	slices.SortStableFunc(found, func(p, q *Link) int {
		first, second, name := a.Tables[p.Parent], a.Tables[q.Parent], t.Columns[j].Name
		return cmp.Or(second.nameIn(name)-first.nameIn(name), len(first.Name)-len(second.Name))
	})
	return only(found, func(l *Link) bool { return !a.isRedundant(l) })
}

// refersTo reports whether one table's primary key is a foreign key to another, which then cannot take its own from it.
func (a *analysis) refersTo(child, parent *Table) bool {
	return slices.ContainsFunc(a.Links, func(l *Link) bool {
		return l.Child == child.Index && l.Parent == parent.Index && slices.Equal(l.Columns, child.Key)
	})
}

// isRedundant is true of a link to a second key of a parent, such as its code, where the child has the primary one too.
func (a *analysis) isRedundant(l *Link) bool {
	parent := a.Tables[l.Parent]
	return parent.Key != nil && !slices.Equal(l.To, parent.Key) && slices.ContainsFunc(a.Tables[l.Child].Columns, func(c *Column) bool {
		return squeeze(c.Name) == squeeze(parent.Columns[parent.Key[0]].Name) && namesKeyOf(c.Name, parent)
	})
}

func (m *Model) noteFoundLinks() {
	var found []string
	for _, l := range m.Links {
		if l.Found != "" {
			found = append(found, m.Describe(l))
		}
	}
	switch {
	case found != nil:
		m.note("these keys are not declared, but were found from names and values: "+strings.Join(found, ", "), "to correct them, %v", editPlan)
	case m.Links == nil && len(m.Tables) > 1:
		m.note("no key joins the tables, so each is taken alone", "to name some, %v", editPlan)
	}
}
