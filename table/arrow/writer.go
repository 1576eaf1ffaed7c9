package arrow

import (
	"bufio"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/impugen/impugen/table"
	"github.com/impugen/impugen/table/internal/typed"
)

// A Writer writes batches as Parquet or Arrow IPC. The output is complete after Close.
type Writer struct {
	encoder Encoder
	out     *bufio.Writer // also keeps the first write error, and hides Close from the library
	start   func(io.Writer, *arrow.Schema) (recordWriter, error)
	records recordWriter
}

type recordWriter interface {
	Write(arrow.RecordBatch) error
	Close() error
}

const writeBufferBytes = 256 << 10

// Write writes a batch, or a whole table.
func (w *Writer) Write(t *table.Table) error {
	return w.explain(typed.Each(t, w.write))
}

func (w *Writer) write(batch *table.Table) (err error) {
	defer recoverAs(&err, "the table cannot be stored")
	record, err := w.encoder.encode(batch)
	if err != nil {
		return err
	}
	if w.records == nil {
		if w.records, err = w.start(w.out, record.Schema()); err != nil {
			return err
		}
	}
	if record.NumRows() == 0 {
		return nil
	}
	return w.records.Write(record)
}

// Close ends the format. It does not close the underlying writer.
func (w *Writer) Close() error {
	if w.records == nil {
		return typed.ErrNoBatch
	}
	return w.explain(w.finish())
}

func (w *Writer) finish() (err error) {
	defer recoverAs(&err, "the table cannot be stored")
	if err := w.records.Close(); err != nil {
		return err
	}
	return w.out.Flush()
}

// explain prefers the output's own error, such as a full disk, to the library's account of it.
func (w *Writer) explain(err error) error {
	if _, failed := w.out.Write(nil); failed != nil {
		return failed
	}
	return err
}

// Notes says what had to change to suit the format.
func (w *Writer) Notes() []string { return w.encoder.notes }
