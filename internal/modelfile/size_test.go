package modelfile

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	name := filepath.Join(t.TempDir(), "large")
	start := []byte("\x10\x00\x00\x00\x00\x00\x00\x00{\"")
	if err := cmp.Or(os.WriteFile(name, start, 0o600), os.Truncate(name, maxFileBytes+1)); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	_, err = Read(file)
	if read, _ := file.Seek(0, io.SeekCurrent); !errors.Is(err, errTooLarge) || read > SniffBytes {
		t.Errorf("got %v after %d bytes", err, read)
	}
}
