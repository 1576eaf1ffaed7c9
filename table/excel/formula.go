package excel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A formula is one cell's formula, or its share of an array formula.
type formula struct {
	sheet *scan
	at    place
	text  string
	move  place // how far the cell is from the one whose text it shares

	references []reference
	untraced   bool // it may read other cells too, as with INDIRECT
}

// A formulaElement is an f element as it is stored.
type formulaElement struct{ text, kind, area, shared string }

// addFormula records the formula of the cell that was just scanned.
func (s *scan) addFormula(at place, e formulaElement) {
	f := &formula{sheet: s, at: at, text: e.text}
	switch first := s.sharedFormulas[e.shared]; {
	case e.kind == "shared" && first != nil && e.text == "":
		f.text, f.move = first.text, place{at.row - first.at.row, at.column - first.at.column}
	case e.kind == "shared":
		s.sharedFormulas[e.shared] = f
	case e.kind == "array" || e.kind == "dataTable":
		if covered, ok := parseArea(e.area, place{}); ok {
			s.arrays = append(s.arrays, array{f, covered})
		}
	}
	s.formulas = append(s.formulas, f)
}

// An array is a formula that gives a whole area its values, though only the first cell stores it.
type array struct {
	*formula
	area
}

func (s *scan) expandArrays() error {
	for _, a := range s.arrays {
		for i := a.first.row; i <= min(a.last.row, len(s.stored)-1); i++ {
			row := &s.stored[i]
			s.cells += max(a.last.column+1-len(row.cells), a.last.column-a.first.column)
			if s.cells > maxCells {
				return tooLarge("has more than %d cells", maxCells)
			}
			for len(row.cells) <= a.last.column {
				row.cells = append(row.cells, storedCell{span: span{row.end, row.end}})
			}
			for j := a.first.column; j <= a.last.column; j++ {
				if !row.cells[j].formula {
					row.cells[j].formula = true
					s.formulas = append(s.formulas, &formula{sheet: s, at: place{i, j}, text: a.text})
				}
			}
		}
	}
	slices.SortFunc(s.formulas, func(f, g *formula) int { return f.at.compare(g.at) })
	return nil
}

// saved returns the result that the workbook holds.
func (f *formula) saved() result {
	r := result{text: f.sheet.stores(f.at), kind: f.sheet.cell(f.at).kind}
	if r.text == "" && r.kind != excelize.CellTypeInlineString || f.sheet.uncalculated {
		return result{}
	}
	return r
}

// A formulaGraph holds the formulas of some sheets, and of every sheet that those read.
type formulaGraph struct {
	*parts
	scans    map[string]*scan // by key
	formulas []*formula
}

func newFormulaGraph(p *parts) *formulaGraph {
	return &formulaGraph{parts: p, scans: map[string]*scan{}}
}

func (g *formulaGraph) load(sheet string) (*scan, error) {
	if s := g.scans[strings.ToLower(sheet)]; s != nil {
		return s, nil
	}
	s, err := g.scanSheet(sheet, excelize.TotalRows)
	if err != nil {
		return nil, fmt.Errorf("sheet %q: %w", g.sheets[strings.ToLower(sheet)].name, err)
	}
	g.scans[s.key] = s
	// XlsxWriter calculates nothing: it saves a zero for every formula, and asks for a calculation on opening.
	s.uncalculated = g.calculatesOnLoad && !slices.ContainsFunc(s.formulas, func(f *formula) bool { return s.stores(f.at) != "0" })
	for _, f := range s.formulas {
		g.trace(f, g.withPlainReferences(f.text, f.at.row), 0)
		for _, r := range f.references {
			if _, err := g.load(r.sheet); err != nil {
				return nil, err
			}
		}
	}
	g.formulas = append(g.formulas, s.formulas...)
	return s, nil
}

// spread calls mark for each formula that passes a test, until no more do. Its passes go down
// and up in turn, so that a running total takes one pass in either direction.
func (g *formulaGraph) spread(test func(*formula) bool, mark func(*formula)) {
	left := slices.Clone(g.formulas)
	for before := -1; len(left) != before; slices.Reverse(left) {
		before = len(left)
		left = slices.DeleteFunc(left, func(f *formula) bool {
			passes := test(f)
			if passes {
				mark(f)
			}
			return passes
		})
	}
}

// A cellSet holds cells of any sheet.
type cellSet map[string]map[int]*rowSet

// A rowSet is the cells of one column.
type rowSet struct {
	rows        map[int]bool
	first, last int
}

func (c cellSet) add(sheet string, p place) {
	if c[sheet] == nil {
		c[sheet] = map[int]*rowSet{}
	}
	column := c[sheet][p.column]
	if column == nil {
		column = &rowSet{map[int]bool{}, p.row, p.row}
		c[sheet][p.column] = column
	}
	column.rows[p.row], column.first, column.last = true, min(column.first, p.row), max(column.last, p.row)
}

func (c cellSet) addFormula(f *formula) { c.add(f.sheet.key, f.at) }

func (c cellSet) hasFormula(f *formula) bool {
	column := c[f.sheet.key][f.at.column]
	return column != nil && column.rows[f.at.row]
}

// meets is exact for a reference to one row. A taller one may only lie between two cells of the set.
func (c cellSet) meets(r reference) bool {
	for j, column := range c[r.sheet] {
		between := r.first.row < r.last.row && r.first.row <= column.last && column.first <= r.last.row
		if r.first.column <= j && j <= r.last.column && (between || column.rows[r.first.row]) {
			return true
		}
	}
	return false
}

// addDependents adds every formula that may read a cell of the set, however indirectly.
func (g *formulaGraph) addDependents(cells cellSet) {
	if len(cells) > 0 {
		g.spread(func(f *formula) bool { return f.untraced || slices.ContainsFunc(f.references, cells.meets) }, cells.addFormula)
	}
}
