// Package excel reads and writes tables in Excel workbooks. A table that was read from
// a workbook is written back into a copy of it, so that everything else in it survives.
package excel

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/impugen/impugen/internal/fault"
	"github.com/impugen/impugen/table/internal/grid"
	"github.com/impugen/impugen/table/internal/typed"
)

// A workbook is held in memory, so its size is bounded.
const (
	maxBytes  = 256 << 20 // unpacked
	maxCells  = 10_000_000
	maxMerges = 20_000
)

func tooLarge(format string, limit int) error {
	err := fmt.Errorf("the workbook "+format+", which is the limit", limit)
	return fault.WithHint(err, "save the sheet as CSV, which may be of any length")
}

func readBytes(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxBytes+1))
	if err == nil && len(data) > maxBytes {
		err = tooLarge("is larger than %d MiB", maxBytes>>20)
	}
	return data, err
}

// ErrNotWorkbook is the error for bytes that are no archive.
var ErrNotWorkbook = errors.New("it is not an .xlsx workbook, or it is damaged or has a password")

func openWorkbook(data []byte) (*excelize.File, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fault.WithHint(ErrNotWorkbook, "save it from Excel as .xlsx, without a password")
	}
	var unpacked uint64
	for _, part := range archive.File { // package zip holds each part to its declared size
		if unpacked += min(part.UncompressedSize64, maxBytes+1); unpacked > maxBytes {
			return nil, tooLarge("unpacks to more than %d MiB", maxBytes>>20)
		}
	}
	// With equal limits nothing is unpacked to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxBytes, UnzipXMLSizeLimit: maxBytes})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", damaged, err)
	}
	return book, nil
}

// SheetNames lists the sheets of a workbook.
func SheetNames(workbook []byte) (_ []string, err error) {
	defer recoverAs(&err)
	book, err := openWorkbook(workbook)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	return book.GetSheetList(), nil
}

const damaged = "the workbook is damaged"

// recoverAs turns a panic of the library on a damaged workbook into an error.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: %v", damaged, cause)
	}
}

// chooseSheet finds the sheet that was asked for. Otherwise it takes the first visible sheet, passing
// over notes and covers: those with under a tenth of the values of the fullest, or one column beside a wider one.
func (p *parts) chooseSheet(asked string) (string, error) {
	sheets := p.book.GetSheetList()
	if len(sheets) == 0 {
		return "", errors.New("the workbook has no sheets")
	}
	if asked != "" {
		if i := slices.IndexFunc(sheets, func(s string) bool { return strings.EqualFold(s, asked) }); i >= 0 {
			return sheets[i], nil
		}
		return "", fault.WithHint(fmt.Errorf("there is no sheet %q", asked), "give %v one of %s", fault.Sheet, typed.Quote(sheets...))
	}
	if len(sheets) == 1 {
		return sheets[0], nil
	}
	values, wide := make([]int, len(sheets)), make([]bool, len(sheets))
	for i, sheet := range sheets {
		if visible, _ := p.book.GetSheetVisible(sheet); !visible {
			continue
		}
		if first, err := p.scanSheet(sheet, grid.SampleRows); err == nil {
			values[i], wide[i] = grid.Values(first.values), grid.Width(first.values) > 1
		} else {
			return "", fault.WithHint(fmt.Errorf("sheet %q: %w", sheet, err), "if the table is on another sheet, name it with %v", fault.Sheet)
		}
	}
	fullest := slices.Index(values, slices.Max(values))
	for i := range fullest {
		if wide[i] && 10*values[i] >= values[fullest] {
			return sheets[i], nil
		}
	}
	return sheets[fullest], nil
}

// cellName takes indices from 0.
func cellName(row, column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row+1) // "" is out of range, and fails where it is used
	return name
}
