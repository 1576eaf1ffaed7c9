package link

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/link/block"
	"github.com/impugen/impugen/internal/random"
	"github.com/impugen/impugen/table"
)

// A Comparison sets a synthetic database beside the real one, by the real one's keys and constraints. Each pair has the real side first.
type Comparison struct {
	*Model
	TableFigures []TableFigures
	LinkFigures  []LinkFigures
}

// TableFigures are those of one table.
type TableFigures struct {
	*Table
	// Plain has the columns that a generator draws, which keys and copies of a parent's cells are not.
	Plain   [2]*table.Table
	Reading engine.ColumnOptions
	// Broken counts the rows that break each constraint, and each rule across tables.
	Broken []Breaks
}

// Breaks counts the rows that break something.
type Breaks struct {
	Text   string
	IsRule bool
	Rows   [2]int
}

// LinkFigures are those of one foreign key.
type LinkFigures struct {
	*Link
	Orphans  [2]int
	Children [2][]float64 // of each parent
	// Ties is of a child's columns with its parent's, and Siblings of a column between two children of one parent.
	Ties, Siblings Dependence
}

// A Dependence adds up, over the pairs of columns that are related in the real database, how far they
// are from independence there, and how far the synthetic pairs are from the real ones.
type Dependence struct{ Real, Missed float64 }

// Compare reads both databases into memory.
func Compare(ctx context.Context, synthetic, real table.Database, options Options) (*Comparison, error) {
	a := newAnalysis(ctx, real, options)
	a.keepsAll = true
	if err := a.study(); err != nil {
		return nil, fmt.Errorf("the real database: %w", err)
	}
	made, whole, err := a.load(ctx, synthetic)
	if err != nil {
		return nil, fmt.Errorf("the synthetic database: %w", err)
	}
	c, sides := &Comparison{Model: a.Model}, [2]*data{a.data, made}
	err = a.each(func(t *Table) (err error) {
		t.Own = only(upTo(t.Width), func(j int) bool { return t.Columns[j].Role == Drawn })
		if t.Action == Generate && t.Rows > 0 {
			_, err = a.examine(t)
			t.Counted = false // the two sides' people have no numbers in common
		}
		return errors.Join(err, a.readChecks(t))
	})
	if err != nil {
		return nil, err
	}
	for _, t := range only(a.Tables, func(t *Table) bool { return t.Action != Skip }) {
		c.TableFigures = append(c.TableFigures, a.compareTable(t, sides, [2]*table.Table{a.whole[t.Name], whole[t.Name]}))
		for _, k := range t.Links {
			c.LinkFigures = append(c.LinkFigures, compareLink(a.Links[k], sides))
		}
	}
	return c, ctx.Err()
}

func (a *analysis) compareTable(t *Table, sides [2]*data, sources [2]*table.Table) TableFigures {
	f := TableFigures{Table: t, Reading: a.reading(t)}
	for side, d := range sides {
		places, _ := t.placesIn(sources[side])
		f.Plain[side] = &table.Table{Columns: pick(sources[side].Columns, pick(places, t.Own)), Rows: d.wideRows(t, upTo(d.tables[t.Index].learned))}
		for k, breaks := range d.breaks(t) {
			if side == 0 {
				f.Broken = append(f.Broken, breaks)
			}
			f.Broken[k].Rows[side] = breaks.Rows[0]
		}
	}
	return f
}

// breaks has its counts first.
func (d *data) breaks(t *Table) (all []Breaks) {
	cells := d.tables[t.Index].cells
	count := func(text string, breaks func(row []string) bool) {
		all = append(all, Breaks{Text: text, Rows: [2]int{len(only(cells, breaks))}})
	}
	for j, c := range t.Columns[:t.Width] {
		if c.Required && c.Type != table.Text || c.Required && c.Role == Linked {
			count("NOT NULL ("+c.Name+")", func(row []string) bool { return c.isGap(row[j]) })
		}
		if c.Defined.Length > 0 {
			count(fmt.Sprintf("the length %d of %s", c.Defined.Length, c.Name), func(row []string) bool { return utf8.RuneCountInString(row[j]) > c.Defined.Length })
		}
	}
	for _, c := range d.constraints(t) {
		count(c.text, func(row []string) bool {
			defer constraints{c}.admit(row)
			return !c.allows(row)
		})
		all[len(all)-1].IsRule = slices.ContainsFunc(t.FoundUnique, func(key []int) bool { return slices.Equal(key, c.key) })
	}
	for _, c := range only(t.Copies, func(c *CopyRule) bool { return !c.Off }) {
		n, _ := d.tryCopy(t, new(*c), true)
		all = append(all, Breaks{c.Text, true, [2]int{n.broken}})
	}
	for _, s := range only(t.Sums, func(s *SumRule) bool { return !s.Off }) {
		all = append(all, Breaks{s.Text, true, [2]int{d.trySum(t, new(*s), d.families(s.Link), true).broken}})
	}
	return all
}

func compareLink(l *Link, sides [2]*data) LinkFigures {
	f := LinkFigures{Link: l}
	var children, parents, first, second [2][]int
	for side, d := range sides {
		f.Orphans[side] = len(only(d.parents[l.Index], func(parent int32) bool { return parent == unknownParent }))
		stream := random.New(0)
		for parent, family := range d.families(l.Index) {
			f.Children[side] = append(f.Children[side], float64(len(family)))
			family = pick(family, stream.Perm(len(family)))
			children[side], parents[side] = append(children[side], family...), append(parents[side], slices.Repeat([]int{parent}, len(family))...)
			if len(family) > 1 {
				first[side], second[side] = append(first[side], family[1:]...), append(second[side], family[:len(family)-1]...)
			}
		}
	}
	child, parent := sides[0].Tables[l.Child], sides[0].Tables[l.Parent]
	var ofParent [][2][]uint8
	for _, j := range parent.compared() {
		ofParent = append(ofParent, binBoth(sides, parent, j, parents))
	}
	for _, j := range child.compared() {
		f.Siblings.add(binBoth(sides, child, j, first), binBoth(sides, child, j, second))
		own := binBoth(sides, child, j, children)
		for _, theirs := range ofParent {
			f.Ties.add(own, theirs)
		}
	}
	return f
}

// compared leaves out the columns whose levels protection replaces, which a generator should not repeat.
func (t *Table) compared() []int {
	return only(t.usable(), func(j int) bool { return j < t.Width && !t.Columns[j].Withheld })
}

const comparedBins = 8

func binBoth(sides [2]*data, t *Table, j int, rows [2][]int) (bins [2][]uint8) {
	c := t.Columns[j]
	cuts := newBins(c, sides[0].cellsAt(t, j, sides[0].some(t, screenRows)), 4, comparedBins-1)
	for side, d := range sides {
		bins[side] = cuts.ofAll(c, d.cellsAt(t, j, rows[side]))
	}
	return bins
}

// add counts a pair of columns if a tenth of the real rows would have to move to make them independent, and chance does not explain that.
// It takes off both sums what two real samples would differ by.
func (d *Dependence) add(a, b [2][]uint8) {
	const leastPairs, leastDeparture = 100, 0.2
	real, realVariance := block.Departure(a[0], b[0], comparedBins)
	made, madeVariance := block.Departure(a[1], b[1], comparedBins)
	var departure, missed, chance float64
	for k := range real {
		departure += math.Abs(real[k])
		missed += math.Abs(real[k] - made[k])
		chance += math.Sqrt(2 / math.Pi * (realVariance[k] + madeVariance[k]))
	}
	if len(a[0]) >= leastPairs && departure > max(leastDeparture, 2*chance) {
		d.Real += departure - chance
		d.Missed += max(missed-chance, 0)
	}
}
