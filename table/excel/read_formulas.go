package excel

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/grid"
	"github.com/impugen/impugen/table/internal/typed"
)

// supplyResults calculates the formulas that were saved without a result. It returns those that it could not.
func (s *sheet) supplyResults() (unsolved []*formula) {
	lacksResult := func(f *formula) bool { return !f.saved().known() }
	if !slices.ContainsFunc(s.scan.formulas, lacksResult) {
		return nil
	}
	results := s.graph.calculate(s.book)
	for _, f := range s.scan.formulas {
		switch r, solved := results[f]; {
		case lacksResult(f) && solved:
			s.scan.store(f.at, r)
		case lacksResult(f):
			unsolved = append(unsolved, f)
		}
	}
	return unsolved
}

// blankUnknown makes a gap of each formula that reads one, since Excel calculates with a zero in its place.
// A row that held nothing else, as where formulas were copied down for later use, is no longer data.
func (s *sheet) blankUnknown(unsolved []*formula, options ReadOptions) error {
	if len(s.scan.formulas) == 0 {
		return nil
	}
	unknown := s.gaps(unsolved, options)
	isUnknown := map[*formula]bool{}
	s.graph.spread(func(f *formula) bool { return s.readsGap(f, unknown) }, func(f *formula) {
		isUnknown[f] = true
		unknown.addFormula(f)
	})
	for _, f := range unsolved {
		if !isUnknown[f] && s.isData(f.at.row) {
			err := fmt.Errorf("the formula in %v was saved without its result, and cannot be calculated here", f.at)
			return fault.WithHint(err, "open the workbook in Excel or LibreOffice, and save it")
		}
	}
	blanked := map[int]int{} // by row
	for _, f := range s.scan.formulas {
		if isUnknown[f] && s.isData(f.at.row) {
			s.scan.store(f.at, result{})
			blanked[f.at.row]++
		}
	}
	s.rows = slices.DeleteFunc(s.rows, func(i int) bool { return blanked[i] > 0 && grid.Blank(s.row(i)) })
	n := 0
	for _, i := range s.rows {
		n += blanked[i]
	}
	if n > 0 {
		s.notef("%s calculated from a gap, and so taken as unknown", english.Plural(n, "formula", ""))
	}
	return nil
}

func (s *sheet) isData(row int) bool {
	_, found := slices.BinarySearch(s.rows, row)
	return found
}

// gaps finds the table's cells that are blank, or hold an error, a missing token or text among numbers.
// A column without any value is merely unused.
func (s *sheet) gaps(unsolved []*formula, options ReadOptions) cellSet {
	gaps, pending := cellSet{}, map[place]bool{}
	for _, f := range unsolved {
		pending[f.at] = true
	}
	for k, j := range s.columns {
		tokens := s.tokensOf(k, options)
		values, numbers := 0, 0
		for _, i := range s.rows {
			if p := s.shown(place{i, j}); s.value(p) != "" {
				values++
				if s.cell(p).kind == excelize.CellTypeNumber {
					numbers++
				}
			}
		}
		for _, i := range s.rows {
			p := s.shown(place{i, j})
			text, kind := s.value(p), s.cell(p).kind
			stray := kind != excelize.CellTypeNumber && 2*numbers > values
			gap := grid.Empty(text) || stray || kind == excelize.CellTypeError || grid.Missing(text) || slices.Contains(tokens, text)
			if gap && values > 0 && !pending[p] {
				gaps.add(s.scan.key, place{i, j})
			}
		}
	}
	return gaps
}

// tokensOf lists the user's spellings of a gap in the table's column k, with numbers also as a sheet stores them.
func (s *sheet) tokensOf(k int, options ReadOptions) []string {
	name := grid.Name(k)
	if s.header >= 0 {
		name = strings.TrimSpace(s.value(place{s.header, s.columns[k]}))
	}
	tokens := slices.Concat(options.NA, options.ColumnNA[name], options.ColumnNA[fmt.Sprint("#", k+1)])
	for _, token := range tokens {
		if x, err := strconv.ParseFloat(token, 64); err == nil {
			tokens = append(tokens, typed.Float(x, 64))
		}
	}
	return tokens
}

// readsGap takes of a range of many rows only the formula's own, since a sum or a mean down a column passes over blanks.
// On another sheet, a blank cell is a gap unless it is anchored, as a setting would be.
func (s *sheet) readsGap(f *formula, gaps cellSet) bool {
	ownRow := reference{sheet: f.sheet.key, area: area{place{f.at.row, 0}, place{f.at.row, excelize.MaxColumns}}}
	if f.untraced && gaps.meets(ownRow) {
		return true
	}
	return slices.ContainsFunc(f.references, func(r reference) bool {
		if r.first.row < r.last.row {
			spansOwnRow := r.sheet == f.sheet.key && r.first.row <= f.at.row && f.at.row <= r.last.row
			r.first.row, r.last.row = f.at.row, f.at.row
			return spansOwnRow && gaps.meets(r)
		}
		other := s.graph.scans[r.sheet]
		return gaps.meets(r) || other != s.scan && !r.anchored && r.first == r.last && other.isBlank(r.first)
	})
}

var adding = regexp.MustCompile(`(?i)^\s*(SUM|SUBTOTAL)\(`)

// declaredTotals finds the rows of totals that the workbook itself marks: those of a named table, and those with
// a formula over the column above, which is a sum or lies under the last plain value. A running total marks none.
func (s *sheet) declaredTotals(start, end int) map[int]bool {
	totals := map[int]bool{}
	for _, t := range s.graph.tables {
		if t.sheet == s.scan.name && t.TotalsRows > 0 {
			totals[t.area.last.row] = true
		}
	}
	byColumn := map[int][]*formula{}
	for _, f := range s.scan.formulas {
		if slices.ContainsFunc(f.references, f.isAbove) {
			byColumn[f.at.column] = append(byColumn[f.at.column], f)
		}
	}
	for j, formulas := range byColumn {
		lastPlain := -1
		for i := start; i < end; i++ {
			if c := s.cell(place{i, j}); s.value(place{i, j}) != "" && c.kind == excelize.CellTypeNumber && !c.formula {
				lastPlain = i
			}
		}
		for _, f := range formulas {
			if 2*len(formulas) < end-start && (adding.MatchString(f.text) || f.at.row > lastPlain) {
				totals[f.at.row] = true
			}
		}
	}
	return totals
}

// isAbove reports whether a reference is to several rows of the formula's own column, above it.
func (f *formula) isAbove(r reference) bool {
	inColumn := r.sheet == f.sheet.key && r.first.column == f.at.column && r.last.column == f.at.column
	return inColumn && r.first.row < r.last.row && r.last.row < f.at.row
}
