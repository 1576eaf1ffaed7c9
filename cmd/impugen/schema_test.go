package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"
)

// The script starts with book.xlsx, in which sum is the formula x + y, and x is 999 in 6 of the 60 rows.
func TestASchemaReachesAWorkbooksFormulas(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/formulas.txtar"},
		Setup: func(env *testscript.Env) error {
			book := excelize.NewFile()
			err := book.SetSheetRow("Sheet1", "A1", &[]string{"x", "y", "sum"})
			for row := 2; row < 62 && err == nil; row++ {
				x := row * 7 % 23
				if row%10 == 0 {
					x = 999
				}
				err = errors.Join(
					book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]int{x, row * 5 % 17}),
					book.SetCellFormula("Sheet1", fmt.Sprint("C", row), fmt.Sprintf("A%d+B%[1]d", row)))
			}
			return errors.Join(err, book.SaveAs(filepath.Join(env.WorkDir, "book.xlsx")))
		},
	})
}
