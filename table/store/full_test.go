//go:build linux || darwin

package store

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files fails writes part of the way through, as a full disk does.
func TestAFullDiskLeavesTheOldOutput(t *testing.T) {
	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	long := sample(8000)
	for _, name := range fileNames {
		name = filepath.Join(t.TempDir(), name)
		check(t, save(t.Context(), name, sample(2)))
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 32 << 10, Max: usual.Max}))
		err := save(t.Context(), name, long)
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
		wantOnly(t, name, sample(2))
	}
}
