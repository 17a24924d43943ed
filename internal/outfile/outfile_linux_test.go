package outfile_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/outfile"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/world"
)

func TestPermissions(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := filepath.Join(t.TempDir(), "out")
	check := func(want fs.FileMode) {
		t.Helper()
		ranktest.Check(write(t.Context(), path, nil))
		if got := ranktest.Must(os.Stat(path)).Mode(); got != want {
			t.Errorf("the mode is %v, want %v", got, want)
		}
	}
	check(0o640)
	ranktest.Check(os.Chmod(path, 0o604))
	check(0o604)

	if os.Getuid() == 0 {
		ranktest.Check(os.Chown(path, 1234, 5678))
		check(0o604)
		if stat := ranktest.Must(os.Stat(path)).Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 5678 {
			t.Errorf("the owner is %d:%d, want 1234:5678", stat.Uid, stat.Gid)
		}
		return
	}
	ranktest.Check(os.Chmod(path, 0o444))
	if err := write(t.Context(), path, nil); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a read-only file gives %v", err)
	}
}

func TestLinks(t *testing.T) {
	links, files := t.TempDir(), t.TempDir()
	path := filepath.Join(links, "first")
	ranktest.Check(os.Symlink("second", path))
	ranktest.Check(os.Symlink(filepath.Join(files, "out"), filepath.Join(links, "second")))
	for range 2 { // the links lead nowhere at first
		ranktest.Check(write(t.Context(), path, nil))
		holds(t, files, "out=abc")
		ranktest.Must(os.Readlink(path))
	}
	loop := filepath.Join(links, "loop")
	ranktest.Check(os.Symlink("loop", loop))
	if err := write(t.Context(), loop, nil); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("a loop gives %v", err)
	}
}

// What the directory holds during the writing is what kill -9 would leave.
func TestAloneHasNoNameUntilWhole(t *testing.T) {
	dir, before := t.TempDir(), ""
	probe, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, 0o600)
	if err != nil {
		t.Skip("the file system has no O_TMPFILE:", err)
	}
	ranktest.Check(probe.Close())
	for _, text := range []string{"first", "second"} {
		ranktest.Check(outfile.WriteAlone(filepath.Join(dir, "out"), func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			holds(t, dir, before)
			return err
		}))
		before = "out=" + text
		holds(t, dir, before)
	}
}

func TestPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	ranktest.Check(syscall.Mkfifo(path, 0o600))
	read := make(chan []byte)
	go func() { read <- ranktest.Must(os.ReadFile(path)) }()
	ranktest.Check(write(t.Context(), path, nil))
	if mode := ranktest.Must(os.Stat(path)).Mode(); mode.Type() != fs.ModeNamedPipe {
		t.Fatalf("the pipe has become %v", mode)
	}
	if got := <-read; string(got) != "abc" {
		t.Errorf("the pipe carried %q", got)
	}
}

func TestRedirectedOutputKeepsTheRest(t *testing.T) {
	log := ranktest.Must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer func(f *os.File) { os.Stderr = f }(os.Stderr)
	os.Stderr = log
	ranktest.Must(log.WriteString("before "))
	ranktest.Check(write(t.Context(), fmt.Sprint("/dev/fd/", log.Fd()), nil))
	ranktest.Must(log.WriteString(" after"))
	ranktest.Check(log.Close())
	if got := ranktest.Must(os.ReadFile(log.Name())); string(got) != "before abc after" {
		t.Errorf("the file holds %q", got)
	}
}

// A limit on the size of files stands in for a full disk. It holds for go test's own log too, which needs room.
func TestNoRoom(t *testing.T) {
	const limit = 1 << 20
	dir := t.TempDir()
	var old syscall.Rlimit
	ranktest.Check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old))
	ranktest.Check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: old.Max}))
	err := riffle.Run(t.Context(), 3, func(c *riffle.Comm) error {
		core, spec := (*world.Comm)(c), outfile.Spec{Verb: world.NpyWrite, Path: filepath.Join(dir, "out"), Size: limit + 1}
		return outfile.Write(core, spec, func(f *outfile.File) error {
			_, err := f.WriteAt([]byte{1}, limit)
			return core.Agree(spec.Verb, "", err)
		})
	})
	ranktest.Check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old))
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("the error is %v, want %v", err, syscall.EFBIG)
	}
	holds(t, dir, "")
}
