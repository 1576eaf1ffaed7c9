package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
)

// An input is the bytes behind a name.
type input struct {
	name      string
	stream    io.Reader
	file      *os.File // nil unless the bytes are in a regular file
	size      int64
	read      atomic.Int64
	owned     io.Closer
	temporary string // a copy of a stream that is still to be removed
}

// open opens the name. If keep is set, a stream is copied to a temporary file.
func (in *input) open(ctx context.Context, options Options, keep bool) error {
	if in.name == "-" {
		if in.stream = options.Stdin; in.stream == nil {
			in.stream = os.Stdin
		}
	} else if err := in.openFile(); err != nil || in.file != nil {
		return err
	}
	in.stream = interruptible(ctx, in.stream)
	if keep {
		return in.spool()
	}
	return nil
}

func (in *input) openFile() error {
	file, err := os.Open(in.name)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	in.stream, in.owned = file, file
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		in.file, in.size = file, info.Size()
	}
	return nil
}

// interruptible returns a reader that gives up when ctx ends, even while the stream is silent.
func interruptible(ctx context.Context, stream io.Reader) io.Reader {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(w, stream)
		w.CloseWithError(err)
	}()
	return r
}

func (in *input) spool() error {
	file, err := os.CreateTemp("", "impugen-input-")
	if err != nil {
		return fmt.Errorf("cannot keep a copy to read twice: %w", err)
	}
	if os.Remove(file.Name()) != nil { // where an open file can be removed, even a kill leaves no copy
		in.temporary = file.Name()
	}
	in.size, err = io.Copy(file, in.stream)
	if in.owned != nil {
		in.owned.Close()
	}
	in.stream, in.file, in.owned = file, file, file
	if err != nil {
		return err
	}
	return in.rewind()
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.stream.Read(p)
	in.read.Add(int64(n))
	return n, err
}

func (in *input) rewind() error {
	if in.file == nil {
		return errors.New("a stream cannot be read twice")
	}
	in.read.Store(0)
	_, err := in.file.Seek(0, io.SeekStart)
	return err
}

func (in *input) progress() float64 {
	if in.size == 0 {
		return -1
	}
	return min(1, float64(in.read.Load())/float64(in.size))
}

func (in *input) close() (err error) {
	if pipe, ok := in.stream.(*io.PipeReader); ok {
		pipe.Close()
	}
	if in.owned != nil {
		err = in.owned.Close()
	}
	if in.temporary != "" {
		os.Remove(in.temporary)
	}
	return err
}
