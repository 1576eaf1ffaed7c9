package excel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/table/internal/grid"
	"github.com/impugen/impugen/table/internal/limit"
)

// A place is a cell of a sheet, counted from 0.
type place struct{ row, column int }

func (p place) String() string { return cellName(p.row, p.column) }

func (p place) compare(q place) int { return cmp.Or(p.row-q.row, p.column-q.column) }

// A layout is where a table lies in a workbook.
type layout struct {
	markup
	workbook []byte
	sheet    string
	literal  bool
	header   int   // -1 if there is none
	rows     []int // of the data
	columns  []int // of the data, without spacers
	width    int   // of everything on the sheet
	// merged leads from a cell that a merge hides to the cell that shows there.
	merged map[place]place
	// styles has each column's commonest style.
	styles []int
}

// A sheet is the stored values of one worksheet, and the table among them.
type sheet struct {
	*layout
	book   *excelize.File
	values [][]string
	scan   *scan
	graph  *formulaGraph
	notes  []string
}

func (s *sheet) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

func (s *sheet) shown(p place) place {
	if first, ok := s.merged[p]; ok {
		return first
	}
	return p
}

func (s *sheet) value(p place) string { return s.scan.stores(s.shown(p)) }

func (s *sheet) row(i int) []string {
	row := make([]string, len(s.columns))
	for j, column := range s.columns {
		row[j] = s.value(place{i, column})
	}
	return row
}

// typedRows gives each merged value only once, where it was typed.
func (s *sheet) typedRows(numbers []int) (rows [][]string) {
	for _, i := range numbers {
		row := s.row(i)
		for j, column := range s.columns {
			if _, hidden := s.merged[place{i, column}]; hidden {
				row[j] = ""
			}
		}
		rows = append(rows, row)
	}
	return rows
}

var errEmptySheet = errors.New("there is no table: the sheet is empty")

// takeLiterally takes the columns that have a value in the first row that has any.
func (s *sheet) takeLiterally(noHeader bool) error {
	first := slices.IndexFunc(s.values, func(row []string) bool { return !grid.Blank(row) })
	if first < 0 {
		return errEmptySheet
	}
	s.header, s.columns = first, grid.UsedColumns(s.values[first:first+1])
	if noHeader {
		s.header = -1
	}
	if len(s.columns)*len(s.values) > maxCells {
		return tooLarge("has more than %d cells", maxCells)
	}
	s.readMerges(first + 1)
	for i := max(first, s.header+1); i < len(s.values); i++ {
		s.rows = append(s.rows, i)
	}
	return nil
}

func (s *sheet) findTable(noHeader bool) error {
	first := slices.IndexFunc(s.values, func(row []string) bool { return !grid.Blank(row) })
	if first < 0 {
		return errEmptySheet
	}
	top, start := first, first
	if s.header = -1; !noHeader {
		top += grid.Header(s.values[first:min(len(s.values), first+grid.SampleRows)])
		s.header, start = top, top+1
	}
	if top > first {
		s.notef("the header is taken to be row %d, and what is above it a title", top+1)
	}
	s.width, s.columns = grid.Width(s.values), grid.UsedColumns(s.values[top:])
	if len(s.columns) > limit.Columns {
		return limit.ErrColumns
	}
	if len(s.columns)*(len(s.values)-start) > maxCells {
		return tooLarge("has more than %d cells", maxCells)
	}
	if spacers := s.columns[len(s.columns)-1] + 1 - s.columns[0] - len(s.columns); spacers > 0 {
		s.notef("%s without a name or a value taken as spacing", english.Plural(spacers, "column", ""))
	}
	s.readMerges(top)
	s.findRows(start)
	s.dropNoteColumns()
	return nil
}

func (s *sheet) readMerges(top int) {
	s.merged = map[place]place{}
	for _, merge := range s.scan.merges {
		covered, ok := parseArea(merge, place{})
		if !ok {
			continue
		}
		first, last := covered.first, covered.last
		for _, column := range s.columns {
			for row := max(top, first.row); first.column <= column && column <= last.column && row < min(last.row+1, len(s.values)); row++ {
				if hidden := (place{row, column}); hidden != first {
					s.merged[hidden] = first
				}
			}
		}
	}
}

func (s *sheet) findRows(start int) {
	end := len(s.values)
	for end > start && grid.Blank(s.row(end-1)) {
		end--
	}
	totals := s.declaredTotals(start, end)
	var rows []int
	for i := start; i < end; i++ {
		if !totals[i] {
			rows = append(rows, i)
		}
	}
	if n := end - start - len(rows); n > 0 {
		s.notef("%s taken as totals, not as data", english.Plural(n, "row", ""))
	}
	if s.header >= 0 {
		for _, kind := range grid.Labels(s.typedRows(rows[:min(len(rows), grid.SampleRows)])) {
			s.notef("row %d taken as %s, not as data", rows[0]+1, kind)
			rows = rows[1:]
		}
	}
	s.findData(rows)
}

// findData leaves out of some rows their footer and their spacing.
func (s *sheet) findData(rows []int) {
	body := grid.NewBody(s.typedRows(rows[:min(len(rows), grid.SampleRows)]), len(s.columns))
	top := max(0, len(rows)-grid.SampleRows)
	last := s.typedRows(rows[top:])
	if i := body.FooterStart(last); i < len(last) {
		body.SkipFooter(last[i:], "row", rows[top+i]+1)
		rows = rows[:top+i]
	}
	for len(rows) > 0 && grid.Blank(s.row(rows[len(rows)-1])) {
		rows = rows[:len(rows)-1]
	}
	s.rows = slices.DeleteFunc(rows, func(i int) bool { return grid.Blank(s.row(i)) && !body.Gaps(1, false) })
	s.notes = append(s.notes, body.Notes()...)
}

// dropNoteColumns leaves out the columns beside the table in which only its footer has a value.
func (s *sheet) dropNoteColumns() {
	if len(s.rows) == 0 {
		return
	}
	s.columns = slices.DeleteFunc(s.columns, func(j int) bool {
		used := func(i int) bool { return i >= 0 && (!grid.Empty(s.value(place{i, j})) || s.cell(place{i, j}).formula) }
		return !used(s.header) && !slices.ContainsFunc(s.rows, used)
	})
}
