// Package gz reads and writes streams that may be gzipped.
package gz

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip" // faster than the standard library's
)

// NewReader returns the stream's content, unpacked if it starts as gzip does.
func NewReader(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	magic, err := buffered.Peek(2)
	if err != nil && err != io.EOF {
		return nil, err
	}
	if string(magic) != "\x1f\x8b" {
		return buffered, nil
	}
	unpacked, err := gzip.NewReader(buffered)
	return reader{unpacked}, explain(err)
}

type reader struct{ *gzip.Reader }

func (r reader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, explain(err)
}

func explain(err error) error {
	if err == nil || err == io.EOF {
		return err
	}
	return fmt.Errorf("the gzip data is damaged or cut short: %w", err)
}

// NewWriter packs what is written if name ends in .gz. Closing it leaves w open.
func NewWriter(w io.Writer, name string) io.WriteCloser {
	if strings.HasSuffix(strings.ToLower(name), ".gz") {
		return gzip.NewWriter(w)
	}
	return plain{w}
}

type plain struct{ io.Writer }

func (plain) Close() error { return nil }
