package excel

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A result is a formula's value, as a sheet stores it. The zero value stands for none.
type result struct {
	text string
	kind excelize.CellType
}

func (r result) known() bool { return r != result{} }

func (r result) agrees(other result) bool {
	x, errX := strconv.ParseFloat(r.text, 64)
	y, errY := strconv.ParseFloat(other.text, 64)
	if errX != nil || errY != nil {
		return r == other
	}
	return r.kind == other.kind && math.Abs(x-y) <= 1e-9*max(1, math.Abs(x))
}

// The library holds every cell in memory, and reads a range anew for each formula that names it.
// Work is counted in cells read.
const (
	maxWork     = 20_000_000
	cellWork    = 10
	formulaWork = 50
)

func (g *formulaGraph) work() (work int) {
	for _, s := range g.scans {
		work += cellWork * s.cells
	}
	for _, f := range g.formulas {
		work += formulaWork
		for _, r := range f.references {
			rows := r.last.row + 1 - r.first.row
			if r.last.row == excelize.TotalRows-1 { // a whole column ends where the sheet does
				rows = len(g.scans[r.sheet].stored)
			}
			work += rows * (r.last.column + 1 - r.first.column)
		}
	}
	return work
}

// calculate returns the result of each formula that the library can work out. It alters the book.
func (g *formulaGraph) calculate(book *excelize.File) map[*formula]result {
	if g.work() > maxWork {
		return nil
	}
	for _, f := range g.formulas {
		if plain := g.withPlainReferences(f.text, f.at.row); plain != f.text {
			_ = book.SetCellFormula(f.sheet.name, f.at.String(), plain) // or else the formula fails below
		}
	}
	results, failed := map[*formula]result{}, cellSet{}
	for _, f := range g.formulas {
		results[f] = evaluate(book, f)
		if !results[f].known() {
			failed.addFormula(f)
		}
	}
	g.forget(results, failed)
	return results
}

// forget removes the results of some formulas, and of those that read them.
func (g *formulaGraph) forget(results map[*formula]result, cells cellSet) {
	g.addDependents(cells)
	for f := range results {
		if cells.hasFormula(f) {
			delete(results, f)
		}
	}
}

// trueErrors are those that the library does not also give for a formula that is beyond it.
var trueErrors = []string{"#DIV/0!", "#N/A", "#NUM!"}

func evaluate(book *excelize.File, f *formula) (r result) {
	defer func() { _ = recover() }() // the library panics on some arguments, and then there is no result
	text, err := book.CalcCellValue(f.sheet.name, f.at.String(), excelize.Options{RawCellValue: true})
	if err != nil && text == "" {
		text = err.Error()
	}
	x, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case slices.Contains(trueErrors, text):
		return result{text, excelize.CellTypeError}
	case err != nil || strings.HasPrefix(text, "#") || f.text == "":
		return result{}
	case text == "TRUE":
		return result{"1", excelize.CellTypeBool}
	case text == "FALSE":
		return result{"0", excelize.CellTypeBool}
	case notNumber == nil && (text == strconv.FormatFloat(x, 'f', -1, 64) || text == strconv.FormatFloat(x, 'G', excelDigits, 64)):
		return result{text, excelize.CellTypeNumber}
	}
	return result{text, excelize.CellTypeInlineString}
}
