//go:build unix

package atomicfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestLinksAndModesAreKept(t *testing.T) {
	name := oldFile(t)
	check(t, os.Chmod(name, 0o664))
	link, dangling := name+".link", name+".dangling"
	check(t, os.Symlink(filepath.Base(name), link))
	check(t, os.Symlink(name+".new", dangling))
	check(t, WriteFile(link, []byte("new")))
	check(t, WriteFile(dangling, []byte("made")))
	wantContent(t, name, "new")
	wantContent(t, name+".new", "made")
	if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o664 {
		t.Errorf("the file is now %v (%v)", info, err)
	}
}

func TestAPipeIsWrittenDirectly(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	defer r.Close()
	check(t, WriteFile(fmt.Sprint("/dev/fd/", w.Fd()), []byte("new")))
	w.Close()
	if got, _ := io.ReadAll(r); string(got) != "new" {
		t.Errorf("the pipe got %q", got)
	}
}
