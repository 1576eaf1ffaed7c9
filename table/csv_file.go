package table

import (
	"fmt"
	"os"

	"github.com/impugen/impugen/internal/atomicfile"
	"github.com/impugen/impugen/internal/gz"
)

// ReadCSVFile reads a whole CSV file, which may be gzipped, and guesses its dialect.
// NewCSVReader takes options and streams.
func ReadCSVFile(name string) (*Table, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t, err := readCSV(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func readCSV(file *os.File) (*Table, error) {
	text, err := gz.NewReader(file)
	if err != nil {
		return nil, err
	}
	r, err := NewCSVReader(text, CSVOptions{})
	if err != nil {
		return nil, err
	}
	return ReadAll(r)
}

// WriteCSVFile writes a table, gzipped if the name ends in .gz. If it fails, any old file is left whole.
func WriteCSVFile(name string, t *Table) error {
	file, err := atomicfile.Create(name)
	if err != nil {
		return err
	}
	defer file.Abort()
	text := gz.NewWriter(file, name)
	if err := NewCSVWriter(text).Write(t); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := text.Close(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return file.Commit()
}
