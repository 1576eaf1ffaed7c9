package table_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/impugen/impugen/table"
	ft "github.com/impugen/impugen/table/internal/formattest"
)

func TestGzippedFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "data.csv.gz")
	ft.OK(t, table.WriteCSVFile(name, mustRead(t, "a;b\n1;x\n2;\n")))
	data, err := table.ReadCSVFile(name)
	ft.OK(t, err)
	ft.Want(t, data, clean)

	packed, err := os.ReadFile(name)
	ft.OK(t, err)
	ft.OK(t, os.WriteFile(name, packed[:len(packed)-5], 0o600))
	_, err = table.ReadCSVFile(name)
	ft.WantError(t, err, "data.csv.gz: the gzip data is damaged or cut short")
}
