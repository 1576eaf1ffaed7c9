package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/impugen/impugen/internal/atomicfile"
	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/excel"
)

// A workbookSink gives each table a sheet. Filled tables go back into a copy of the workbook that they came from.
type workbookSink struct {
	name    string
	file    *atomicfile.File
	options Options
	catalog table.Catalog
	tables  table.Tables
	notes   []string
}

func newWorkbookSink(name string, options Options) (*workbookSink, error) {
	file, err := atomicfile.Create(name)
	return &workbookSink{name: name, file: file, options: options, tables: table.Tables{}}, err
}

// Check refuses to replace a workbook that has other sheets.
func (s *workbookSink) Check(catalog table.Catalog) error {
	old, _ := os.ReadFile(s.name)
	sheets, _ := excel.SheetNames(old)
	for _, sheet := range sheets {
		isWritten := slices.ContainsFunc(catalog.Tables, func(d table.Definition) bool { return sheetName(d.Name) == sheet })
		if len(sheets) > 1 && !isWritten && !slices.Contains(s.options.broughtSheets(), sheet) {
			return fault.WithHint(fmt.Errorf("replacing it would lose its sheet %q", sheet), "choose another name, or delete the workbook first")
		}
	}
	return nil
}

// sheetName keeps to what Excel allows.
func sheetName(name string) string {
	const longest = 31
	runes := []rune(strings.NewReplacer(":", "_", `\`, "_", "/", "_", "?", "_", "*", "_", "[", "_", "]", "_").Replace(name))
	return string(runes[:min(len(runes), longest)])
}

func (s *workbookSink) Start(catalog table.Catalog) error {
	s.catalog = catalog
	return errors.Join(s.Check(catalog), s.tables.Start(catalog))
}

func (s *workbookSink) Write(name string, batch *table.Table) error {
	return errors.Join(excel.CheckRows(len(s.tables[name].Rows)+len(batch.Rows)), s.tables.Write(name, batch))
}

func (s *workbookSink) Commit() (err error) {
	var workbook []byte
	edits := s.options.broughtSheets() != nil
	if edits {
		workbook, err = os.ReadFile(s.options.Input)
		if err != nil {
			return err
		}
	}
	for _, d := range s.catalog.Tables {
		t := s.tables[d.Name]
		t.Origin = nil
		if edits {
			t, err = s.refill(workbook, d.Name)
			if err != nil {
				return err
			}
		}
		var out bytes.Buffer
		w := excel.NewWriter(&out, excel.WriteOptions{Sheet: sheetName(d.Name), Into: workbook, Macros: strings.EqualFold(filepath.Ext(s.name), ".xlsm")})
		if err := errors.Join(w.Write(t), w.Close()); err != nil {
			return fmt.Errorf("table %q: %w", d.Name, err)
		}
		workbook = out.Bytes()
		s.notes = append(s.notes, slices.DeleteFunc(w.Notes(), func(note string) bool { return strings.Contains(note, "on the new sheet") })...)
	}
	if _, err := s.file.Write(workbook); err != nil {
		return err
	}
	return s.file.Commit()
}

// refill reads a sheet from the workbook as the earlier sheets' fills have left it, and fills it as its table is.
func (s *workbookSink) refill(workbook []byte, sheet string) (*table.Table, error) {
	r, err := excel.NewReader(bytes.NewReader(workbook), excel.ReadOptions{Sheet: sheet, NoHeader: s.options.NoHeader, NA: s.options.NA})
	if err != nil {
		return nil, err
	}
	fresh, err := table.ReadAll(r)
	filled := s.tables[sheet]
	if err != nil || len(fresh.Rows) != len(filled.Rows) || len(fresh.Columns) != len(filled.Columns) {
		return nil, errors.Join(err, fmt.Errorf("sheet %q changed during this run", sheet))
	}
	fresh.Columns = filled.Columns
	for i, row := range filled.Rows {
		for j, cell := range row {
			if filled.Filled(i, j) {
				fresh.Fill(i, j, cell)
			}
		}
	}
	return fresh, nil
}

func (s *workbookSink) Abort() { s.file.Abort() }

func (s *workbookSink) Notes() []string { return s.notes }
