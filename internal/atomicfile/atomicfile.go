// Package atomicfile writes a file so that it appears whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A File is an output in progress. Until Commit, the target is untouched.
// Devices and pipes cannot be replaced, so they are written directly.
type File struct {
	file   *os.File
	name   string // as the caller gave it
	target string // what file is renamed to; "" if it is written directly
	done   bool
}

// Create starts a temporary file beside the target. It fails now if the target could not be written.
func Create(name string) (*File, error) {
	f := &File{name: name}
	if err := f.open(); err != nil {
		return nil, f.explain(err)
	}
	return f, nil
}

// WriteFile replaces a file's content.
func WriteFile(name string, data []byte) error {
	f, err := Create(name)
	if err != nil {
		return err
	}
	defer f.Abort()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Commit()
}

func (f *File) open() error {
	old, err := os.Stat(f.name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.name != "":
		return f.openTemporary(0o666)
	case err != nil:
		return err
	case old.IsDir():
		return errors.New("it is a folder")
	case !old.Mode().IsRegular() || isDescriptor(f.name):
		f.file, err = os.OpenFile(f.name, os.O_WRONLY|os.O_APPEND, 0)
		return err
	}
	// A rename would replace even a file that is read-only.
	probe, err := os.OpenFile(f.name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	probe.Close()
	if err := f.openTemporary(old.Mode().Perm()); err != nil {
		return err
	}
	_ = f.file.Chmod(old.Mode().Perm()) // undoes the umask; some file systems have no modes
	return nil
}

// isDescriptor reports whether name stands for a stream that is already open, which may lead to a regular file.
func isDescriptor(name string) bool {
	return name == "/dev/stdout" || name == "/dev/stderr" || strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

func (f *File) openTemporary(mode fs.FileMode) (err error) {
	f.target = followLinks(f.name)
	folder, _ := filepath.Split(f.target)
	f.file, err = os.OpenFile(folder+".impugen-"+rand.Text()[:10]+".tmp", os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("its folder does not exist")
	}
	return err
}

// followLinks also follows a link whose target is yet to be made. Stat has ruled out a loop.
func followLinks(name string) string {
	for {
		link, err := os.Readlink(name)
		if err != nil {
			return name
		}
		if folder, _ := filepath.Split(name); !filepath.IsAbs(link) {
			link = folder + link // not Join, which would cancel ".." against a linked folder
		}
		name = link
	}
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.explain(err)
}

// Path names the temporary file, for a library that must open it itself.
func (f *File) Path() string { return f.file.Name() }

// Commit puts the file in place. If it fails, the target is as it was.
func (f *File) Commit() error {
	if f.done {
		return f.explain(fs.ErrClosed)
	}
	defer f.Abort()
	if f.target == "" {
		return f.explain(f.file.Close())
	}
	if err := f.file.Sync(); err != nil {
		return f.explain(err)
	}
	if err := f.file.Close(); err != nil { // Windows cannot rename an open file
		return f.explain(err)
	}
	if err := os.Rename(f.file.Name(), f.target); err != nil {
		return f.explain(err)
	}
	f.done = true
	if folder, err := os.Open(filepath.Dir(f.target)); err == nil {
		_ = folder.Sync() // makes the rename durable, where the system can
		folder.Close()
	}
	return nil
}

// Abort discards what was written. After Commit it does nothing, so it can be deferred.
func (f *File) Abort() {
	if f.done {
		return
	}
	f.done = true
	f.file.Close()
	if f.target != "" {
		os.Remove(f.file.Name())
	}
}

// explain names the target in an error, in place of the temporary file.
func (f *File) explain(err error) error {
	if err == nil {
		return nil
	}
	switch cause := err.(type) {
	case *fs.PathError:
		err = cause.Err
	case *os.LinkError:
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.name, err)
}

// SameFile reports whether two names lead to one regular file, or would once it is written.
func SameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA != nil || errB != nil {
		return filepath.Clean(a) == filepath.Clean(b)
	}
	return first.Mode().IsRegular() && os.SameFile(first, second)
}
