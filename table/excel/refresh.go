package excel

import (
	"bytes"

	"github.com/xuri/excelize/v2"
)

// refreshResults brings up to date the saved results that the new cells bear on, for the programs that read those
// and calculate nothing. Where the library cannot give a result, or gave a wrong one before the change, none is saved.
func (w *Writer) refreshResults() error {
	g, err := loadFormulas(w.book)
	if err != nil || len(g.formulas) == 0 {
		return err
	}
	stale := w.edited
	g.addDependents(stale)
	for _, f := range g.formulas {
		if !f.saved().known() {
			stale.addFormula(f)
		}
	}
	results, err := w.newResults(g)
	if err != nil {
		return err
	}
	for _, s := range g.scans {
		splicer := newSplicer(w.book, &s.markup)
		for _, f := range s.formulas {
			if !stale.hasFormula(f) {
				continue
			}
			splicer.setResult(f.at, results[f])
			if !results[f].known() {
				w.uncalculated++
			}
		}
		w.book.Pkg.Store(s.part, splicer.finish())
	}
	return nil
}

func loadFormulas(book *excelize.File) (*formulaGraph, error) {
	p, err := findParts(book)
	if err != nil {
		return nil, err
	}
	g := newFormulaGraph(p)
	for _, name := range book.GetSheetList() {
		text := partBytes(book, p.sheet(name).part)
		if bytes.Contains(text, []byte("</f>")) || bytes.Contains(text, []byte(":f>")) {
			if _, err := g.load(name); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

// newResults calculates in copies of the workbook, since the library rewrites each sheet that it has looked into.
func (w *Writer) newResults(g *formulaGraph) (map[*formula]result, error) {
	var results [2]map[*formula]result // before and after
	for i := range results {
		book, err := openWorkbook(w.layout.workbook)
		if err != nil {
			return nil, err
		}
		if i == 1 {
			book.Pkg.Store(w.layout.part, partBytes(w.book, w.layout.part))
		}
		results[i] = g.calculate(book)
	}
	wrong := cellSet{}
	for f, before := range results[0] {
		if saved := f.saved(); saved.known() && saved.kind != excelize.CellTypeError && !saved.agrees(before) {
			wrong.addFormula(f)
		}
	}
	g.forget(results[1], wrong)
	return results[1], nil
}
