package atomicfile

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldFile(t *testing.T) string {
	name := filepath.Join(t.TempDir(), "out.csv")
	check(t, os.WriteFile(name, []byte("old"), 0o600))
	return name
}

func wantContent(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("%s holds %.20q (%v), want %q", name, got, err, want)
	}
}

func wantAlone(t *testing.T, name string) {
	t.Helper()
	if files, _ := os.ReadDir(filepath.Dir(name)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestOnlyCommitChangesTheTarget(t *testing.T) {
	for want, end := range map[string]func(*File) error{"new": (*File).Commit, "old": func(*File) error { return nil }} {
		name := oldFile(t)
		f, err := Create(name)
		check(t, err)
		_, err = f.Write([]byte("new"))
		check(t, err)
		wantContent(t, name, "old")
		check(t, end(f))
		f.Abort()
		wantContent(t, name, want)
		wantAlone(t, name)
	}
}

func TestCreateFailsEarly(t *testing.T) {
	folder := t.TempDir()
	for name, want := range map[string]string{folder: "it is a folder", filepath.Join(folder, "none", "out.csv"): "its folder does not exist"} {
		if _, err := Create(name); err == nil || !strings.HasSuffix(err.Error(), name+": "+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAKillInMidWrite(t *testing.T) {
	if name := os.Getenv("ATOMICFILE_TARGET"); name != "" {
		f, err := Create(name)
		check(t, err)
		fmt.Fprint(f, "half")
		fmt.Println("writing")
		_, _ = io.ReadAll(os.Stdin) // until it is killed
		return
	}
	name := oldFile(t)
	child := exec.Command(os.Args[0], "-test.run=^TestAKillInMidWrite$")
	child.Env = append(os.Environ(), "ATOMICFILE_TARGET="+name)
	_, err := child.StdinPipe()
	check(t, err)
	out, err := child.StdoutPipe()
	check(t, err)
	check(t, child.Start())
	line, _ := bufio.NewReader(out).ReadString('\n')
	check(t, child.Process.Kill())
	if err := child.Wait(); line != "writing\n" || err == nil {
		t.Fatalf("the child said %q, and ended with %v", line, err)
	}
	wantContent(t, name, "old")
}
