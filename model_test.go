package impugen_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/impugen/impugen"
	"github.com/impugen/impugen/internal/modelfile"
	"github.com/impugen/impugen/table"
)

const formatOneModel = "testdata/format-1/levels.impugen"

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
		{bytes.Replace(whole, []byte(`"format_version":"1"`), []byte(`"format_version":"9"`), 1), modelfile.ErrTooNew},
		{rewritten(func(f *modelfile.File) { f.Method = "future" }), modelfile.ErrTooNew},
		{withKind("future"), modelfile.ErrTooNew},
		{withKind(""), modelfile.ErrDamaged},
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

func withKind(kind string) []byte {
	return rewritten(func(f *modelfile.File) {
		f.Schema = bytes.Replace(f.Schema, []byte(`"kind":"category"`), []byte(`"kind":"`+kind+`"`), 1)
	})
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
	rewritten(func(file *modelfile.File) { f.Add([]byte(file.Schema), []byte(file.State.Config)) })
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
