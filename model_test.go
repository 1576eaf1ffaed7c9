package impugen_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/modelfile"
	"github.com/impugen/impugen/table"
)

var regenerate = flag.Bool("regenerate", false, "refit the model in testdata; never after its format is released")

const formatOneModel = "testdata/format-1.impugen"

// TestAFormatOneModelLoadsAndFills uses levels alone, since a number's last digit may vary between CPUs.
func TestAFormatOneModelLoadsAndFills(t *testing.T) {
	if *regenerate {
		csv := "animal,legs,weight,seen\n" + strings.Repeat("hen,2,1.5,2024-05-01\ncow,4,600.0,2024-06-01\nant,6,0.1,2024-07-01\n", 40)
		tiny := map[string]string{"width": "16", "hidden": "16", "blocks": "1"}
		if err := fit(t, csv, impugen.FitOptions{Steps: 600, Settings: tiny}).Save(formatOneModel); err != nil {
			t.Fatal(err)
		}
	}
	model, err := impugen.Load(formatOneModel)
	if err != nil {
		t.Fatal(err)
	}
	filled, _ := impute(t, model, "animal,legs,weight,seen\nhen,,,\n,6,,\n,,600.0,\n", impugen.ImputeOptions{})
	wantSame(t, "filled", filled, "animal,legs,weight,seen\nhen,2,1.5,2024-05-01\nant,6,0.1,2024-07-01\ncow,4,600.0,2024-06-01\n")
}

func TestUnusableModelFilesGiveDistinctErrors(t *testing.T) {
	whole := must(os.ReadFile(formatOneModel))
	flipped := bytes.Clone(whole)
	flipped[len(flipped)-9] ^= 4
	for _, c := range []struct {
		file []byte
		want error
	}{
		{whole[:len(whole)/2], modelfile.ErrCut},
		{flipped, modelfile.ErrDamaged},
		{bytes.Replace(whole, []byte(`"format_version":"1"`), []byte(`"format_version":"2"`), 1), modelfile.ErrTooNew},
		{rewritten(func(f *modelfile.File) { f.Method = "future" }), modelfile.ErrTooNew},
		{rewritten(func(f *modelfile.File) { f.Schema = []byte(`{}`) }), modelfile.ErrDamaged},
		{rewritten(func(f *modelfile.File) { f.State.Tensors = nil }), modelfile.ErrDamaged},
		{[]byte(colours), modelfile.ErrNotModel},
	} {
		name := filepath.Join(t.TempDir(), "model")
		if err := os.WriteFile(name, c.file, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := impugen.Load(name); !errors.Is(err, c.want) || !strings.HasPrefix(err.Error(), name) || impugen.Hint(err) == "" {
			t.Errorf("got %v, want %v with the file's name and a hint", err, c.want)
		}
	}
}

// rewritten changes the stored model, and gives it a checksum that matches.
func rewritten(change func(*modelfile.File)) []byte {
	file := must(modelfile.Read(bytes.NewReader(must(os.ReadFile(formatOneModel)))))
	change(&file)
	var out bytes.Buffer
	if err := modelfile.Write(&out, file); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// FuzzRead reaches what lies behind the checksum: whatever loads must also run.
func FuzzRead(f *testing.F) {
	if !*regenerate {
		rewritten(func(file *modelfile.File) { f.Add([]byte(file.Schema), []byte(file.State.Config)) })
	}
	f.Fuzz(func(t *testing.T, schema, config []byte) {
		model, err := impugen.Read(bytes.NewReader(rewritten(func(f *modelfile.File) { f.Schema, f.State.Config = schema, config })))
		if err == nil {
			model.Describe()
			_, err = model.Generate(t.Context(), table.NewCSVWriter(io.Discard), impugen.GenerateOptions{Rows: 2})
		}
		if err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}
