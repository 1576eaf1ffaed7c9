package arrow

import (
	"bufio"
	"io"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/impugen/impugen/internal/fault"
)

const (
	fileMagic = "ARROW1"
	notIPC    = "it is not an Arrow IPC file, or it is damaged"
)

// NewIPCReader reads Arrow IPC in either form: the file, which is also Feather 2, or the stream.
func NewIPCReader(source io.ReaderAt, size int64) (_ *Reader, err error) {
	defer recoverAs(&err, notIPC)
	b, data := new(budget), io.NewSectionReader(source, 0, size)
	options := []ipc.Option{ipc.WithAllocator(b), ipc.WithBodySizeLimit(min(size, maxBatchBytes)), ipc.WithMetadataSizeLimit(size)}
	magic := make([]byte, len(fileMagic))
	if _, err := data.ReadAt(magic, 0); err != nil {
		return nil, unreadable(notIPC, err)
	}
	if string(magic) == fileMagic {
		return newIPCFileReader(data, b, options)
	}
	stream, err := ipc.NewReader(bufio.NewReader(data), options...)
	if err != nil {
		return nil, unreadable(notIPC, err)
	}
	return newReader(stream.Schema(), nextOf(stream), b)
}

func newIPCFileReader(data *io.SectionReader, b *budget, options []ipc.Option) (*Reader, error) {
	file, err := ipc.NewFileReader(data, options...)
	if err != nil {
		return nil, unreadable(notIPC, err)
	}
	read := 0
	r, err := newReader(file.Schema(), func() (arrow.RecordBatch, error) {
		if read == file.NumRecords() {
			return nil, io.EOF
		}
		read++
		return file.RecordBatchAt(read - 1)
	}, b)
	if err == nil {
		r.sharedLevels = true
	}
	return r, err
}

// NewIPCFileWriter writes the Arrow IPC file form, which is also Feather 2.
func NewIPCFileWriter(out io.Writer) *Writer {
	return &Writer{
		encoder: Encoder{fixedLevels: true},
		out:     bufio.NewWriterSize(out, writeBufferBytes),
		start: func(out io.Writer, schema *arrow.Schema) (recordWriter, error) {
			w, err := ipc.NewFileWriter(out, ipc.WithSchema(schema))
			return ipcFileWriter{w}, err
		},
	}
}

type ipcFileWriter struct{ *ipc.FileWriter }

func (w ipcFileWriter) Write(record arrow.RecordBatch) error {
	err := w.FileWriter.Write(record)
	if err != nil && strings.Contains(err.Error(), "Dictionary replacement") {
		return fault.WithHint(err, "a fill is a level that its column's dictionary lacks: write .parquet or .arrows instead")
	}
	return err
}

// NewIPCStreamWriter writes the Arrow IPC stream form.
func NewIPCStreamWriter(out io.Writer) *Writer {
	return &Writer{
		out: bufio.NewWriterSize(out, writeBufferBytes),
		start: func(out io.Writer, schema *arrow.Schema) (recordWriter, error) {
			return ipc.NewWriter(out, ipc.WithSchema(schema)), nil
		},
	}
}
