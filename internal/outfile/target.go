package outfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// target is what rank 0 found at the output's path.
type target struct {
	path string      // with links followed
	temp string      // empty for a stream
	old  fs.FileInfo // of the file to replace, if there is one

	standard *os.File // the process's own output, if the path is a name for it
}

// redirected returns standard output or error if path is a link to it, as /dev/stdout is. The shell may have put
// a regular file there, which must keep what came before and get what comes after.
func redirected(path string, file fs.FileInfo) *os.File {
	for _, f := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := f.Stat(); err == nil && os.SameFile(own, file) && followLinks(path) != path {
			return f
		}
	}
	return nil
}

// Check returns the error that [Write] would start with, for a caller that has long work to do first.
// It is local, and leaves nothing behind.
func Check(path string) error {
	t, err := locate(path)
	if err != nil || t.temp == "" {
		return describe(path, err)
	}
	if f, _ := createNameless(t.dir(), t.mode()); f != nil {
		return f.Close()
	}
	f, err := t.create(0)
	if err != nil {
		return describe(path, err)
	}
	return errors.Join(f.Close(), os.Remove(t.temp))
}

func locate(path string) (target, error) {
	old, err := os.Stat(path)
	switch {
	case path == "":
		return target{}, errors.New("the path is empty")
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return target{}, err
	case old.IsDir():
		return target{}, errors.New("it is a directory")
	case !old.Mode().IsRegular():
		return target{path: path}, nil
	case redirected(path, old) != nil:
		return target{path: path, standard: redirected(path, old)}, nil
	default:
		// Renaming asks only the directory, and so would replace a read-only file.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return target{}, err
		}
		_ = f.Close()
	}
	path = followLinks(path)
	dir, _ := filepath.Split(path)
	return target{path: path, temp: dir + ".riffle-" + rand.Text() + ".tmp", old: old}, nil
}

// followLinks differs from [filepath.EvalSymlinks] in that the last link may point to nothing yet.
// It never cleans a path, because ".." after a linked directory is not what it looks like.
func followLinks(path string) string {
	const maxLinks = 255
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = dir + next
		}
		path = next
	}
	return path
}

func (t target) create(size int64) (*os.File, error) {
	if t.standard != nil {
		return duplicate(t.standard)
	}
	if t.temp == "" {
		return os.OpenFile(t.path, os.O_WRONLY, 0)
	}
	f, err := os.OpenFile(t.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, t.mode())
	if err == nil && size > 0 {
		err = reserve(f, size)
	}
	return f, err
}

func (t target) dir() string {
	dir, _ := filepath.Split(t.path)
	return dir + "."
}

func (t target) mode() fs.FileMode {
	if t.old != nil {
		return 0o600 // the old file may be private
	}
	return 0o666
}

// publish puts the finished file in place: the one without a name, if there is one.
func (t target) publish(nameless *os.File) error {
	if nameless != nil {
		// A link cannot replace a file, so then it takes the temporary name for a moment.
		if err := link(nameless, t.path); !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := link(nameless, t.temp); err != nil {
			return err
		}
	}
	return os.Rename(t.temp, t.path)
}

// inherit gives f the owner and permissions of the file that it replaces.
func (t target) inherit(f *os.File) error {
	if t.old == nil {
		return nil
	}
	inheritOwner(f, t.old)
	return f.Chmod(t.old.Mode().Perm())
}
