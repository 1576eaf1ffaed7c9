package impugen

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/impugen/impugen/internal/atomicfile"
	"github.com/impugen/impugen/internal/engine"
	"github.com/impugen/impugen/internal/kernel"
)

// A Model has learned a table. It is safe for concurrent use.
type Model struct{ engine *engine.Model }

func wrap(m *engine.Model, err error) (*Model, error) {
	if err != nil {
		return nil, err
	}
	return &Model{m}, nil
}

// Save writes the model to a file. If it fails, any old file is left whole.
// Unless the model is [FitOptions.Shareable], the file holds real values: guard it like the table.
func (m *Model) Save(name string) error { return saveFile(name, m.Write) }

func saveFile(name string, write func(io.Writer) error) error {
	file, err := atomicfile.Create(name)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := write(file); err != nil {
		return err
	}
	return file.Commit()
}

// Write writes the bytes that [Model.Save] puts in a file.
func (m *Model) Write(w io.Writer) error { return m.engine.Write(w) }

// Load reads a model from a file.
func Load(name string) (m *Model, err error) {
	err = readFile(name, func(file io.Reader) (err error) {
		m, err = Read(file)
		return err
	})
	return m, err
}

// readFile names the file once in any error.
func readFile(name string, read func(io.Reader) error) error {
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		err = read(file)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Read reads a model from the bytes that [Model.Write] wrote.
func Read(r io.Reader) (*Model, error) {
	if err := kernel.Check(); err != nil {
		return nil, err
	}
	return wrap(engine.Read(r))
}
