package store

import (
	"context"
	"io"

	"github.com/impugen/impugen/table"
)

type source struct {
	ctx     context.Context
	format  format
	options Options
	input   *input
	reader  reader
	notes   []string // of a finished pass
	closed  bool
}

// Open opens a table by name. "-" is CSV on standard input.
func Open(ctx context.Context, name string, options Options) (Source, error) {
	s := &source{ctx: ctx, format: formatOf(name), options: options, input: &input{name: name}}
	err := s.format.refusal
	if err == nil && !s.format.database {
		err = s.input.open(ctx, options, options.Twice || s.format.seeks)
	}
	if err == nil {
		err = s.start()
	}
	if err != nil {
		s.Close()
		return nil, named(Display(name), err)
	}
	return s, nil
}

func (s *source) start() error {
	r, err := s.format.open(s.ctx, s.input, s.options)
	if err == nil {
		s.reader = r
	}
	return err
}

func (s *source) Read() (*table.Table, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	batch, err := s.reader.Read()
	if err == io.EOF {
		s.notes = s.reader.Notes()
	}
	return batch, named(Display(s.input.name), err)
}

func (s *source) Rewind() error {
	s.closeReader()
	var err error
	if !s.format.database {
		err = s.input.rewind()
	}
	if err == nil {
		err = s.start()
	}
	return named(Display(s.input.name), err)
}

func (s *source) Progress() float64 {
	if r, ok := s.reader.(interface{ Progress() float64 }); ok {
		return r.Progress()
	}
	return s.input.progress()
}

func (s *source) Notes() []string {
	if s.notes != nil {
		return s.notes
	}
	return s.reader.Notes()
}

func (s *source) closeReader() {
	if closer, ok := s.reader.(io.Closer); ok {
		closer.Close()
	}
}

func (s *source) Close() error {
	if s.closed {
		return nil
	}
	s.closed = true
	s.closeReader()
	return s.input.close()
}
