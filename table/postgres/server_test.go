//go:build unix

package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	ft "github.com/impugen/impugen/table/internal/formattest"
)

const password = "s3cret/p@ss"

func findServer() (folder string, err error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb), nil
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("PostgreSQL is not installed: initdb is neither on PATH nor in /usr/lib/postgresql")
}

// startServer runs a server of the test's own, on a socket in a temporary folder, and returns its URL.
func startServer(t *testing.T) string {
	programs, err := findServer()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	ft.OK(t, err)
	folder, err := os.MkdirTemp("/tmp", "impugen-pg-") // short enough for a socket, and open to another user
	ft.OK(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	ft.OK(t, os.WriteFile(folder+"/password", []byte(password), 0o644))
	owner := ownerOf(t, folder)
	command := func(name string, args ...string) *exec.Cmd {
		c := exec.Command(filepath.Join(programs, name), append([]string{"-D", folder + "/data"}, args...)...)
		c.Dir, c.SysProcAttr = folder, &syscall.SysProcAttr{Credential: owner}
		return c
	}
	if output, err := command("initdb", "-U", "tester", "-A", "md5", "--pwfile", folder+"/password", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	server := command("postgres", "-k", folder, "-p", "5432", "-h", "", "-F")
	ft.OK(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGQUIT)
		_ = server.Wait()
	})
	address := fmt.Sprintf("postgres://%s@/postgres?host=%s&port=5432", url.UserPassword("tester", password), folder)
	waitFor(t, address)
	return address
}

// ownerOf hands the folder to an unprivileged user if the test runs as root, which the server refuses to.
func ownerOf(t *testing.T, folder string) *syscall.Credential {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	ft.OK(t, err)
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	ft.OK(t, os.Chown(folder, uid, gid))
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}

func waitFor(t *testing.T, address string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for {
		conn, err := pgx.Connect(ctx, address)
		if err == nil {
			ft.OK(t, disconnect(conn))
			return
		}
		if ctx.Err() != nil {
			t.Fatalf("the server did not start: %v", err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}
