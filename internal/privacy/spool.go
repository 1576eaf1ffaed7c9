package privacy

import (
	"bufio"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/gob"
	"io"
	"os"
)

// A spool keeps rows in a temporary file, under a key that never leaves memory. A table must be read twice, since
// which rows are sampled may depend only on noisy counts. A sample of a fixed size would let one unit push another out.
type spool struct {
	file    *os.File
	block   cipher.Block
	encoder *gob.Encoder
}

func newSpool() (*spool, error) {
	key := make([]byte, 32)
	rand.Read(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "impugen-")
	if err != nil {
		return nil, err
	}
	s := &spool{file: file, block: block}
	s.encoder = gob.NewEncoder(cipher.StreamWriter{S: s.stream(), W: file})
	return s, nil
}

// stream can start at zero, as the key is used for one file.
func (s *spool) stream() cipher.Stream { return cipher.NewCTR(s.block, make([]byte, aes.BlockSize)) }

func (s *spool) write(rows []row) error { return s.encoder.Encode(rows) }

// each reads the rows back, batch by batch.
func (s *spool) each(visit func([]row) error) error {
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := gob.NewDecoder(bufio.NewReader(cipher.StreamReader{S: s.stream(), R: s.file}))
	for {
		var rows []row
		err := decoder.Decode(&rows)
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = visit(rows)
		}
		if err != nil {
			return err
		}
	}
}

func (s *spool) close() {
	s.file.Close()
	os.Remove(s.file.Name())
}
