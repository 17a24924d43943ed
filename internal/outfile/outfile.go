// Package outfile writes a file from all ranks so that it appears whole or not at all.
//
// The ranks fill a temporary file beside the target, and rank 0 renames it once all have succeeded. Where the
// system allows, and the ranks are on one machine, the file has no name until then, so not even SIGKILL leaves it behind.
// A symbolic link is followed, and a file that is replaced keeps its permissions and, where allowed, its owner.
// A pipe or a device cannot be replaced, so rank 0 writes straight into it.
package outfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/world"
)

// Spec describes an output. It is the same on all ranks.
type Spec struct {
	Verb world.Verb // the call that errors name
	Path string
	Size int64 // bytes to reserve, so that a full disk shows at once; 0 if unknown
	Sync bool  // wait for the disk before the file appears
}

// File is one rank's handle on an output that is being written.
type File struct {
	path   string
	file   *os.File // nil on ranks that do not write to a stream
	stream bool
}

// Stream reports whether the output is a pipe or a device. Only rank 0 may write to one, in order and without gaps.
func (f *File) Stream() bool { return f.stream }

// WriteAt implements [io.WriterAt].
func (f *File) WriteAt(b []byte, offset int64) (n int, err error) {
	if f.stream {
		n, err = f.file.Write(b)
	} else {
		n, err = f.file.WriteAt(b, offset)
	}
	return n, describe(f.path, err)
}

// Write calls fill on every rank, and makes the output appear if all succeed.
// It is collective and returns the same error on all ranks, as fill must too.
func Write(c *world.Comm, s Spec, fill func(*File) error) error {
	var t target
	var err error
	if c.Rank() == 0 {
		t, err = locate(s.Path)
	}
	// All ranks learn the name before the file exists, so that any of them can remove it.
	temp, err := share(c, s, t.temp, describe(s.Path, err))
	if err != nil {
		return err
	}
	agree := func(err error) error { return c.Agree(s.Verb, "", describe(s.Path, err)) }
	f := &File{path: s.Path, stream: temp == ""}
	if !f.stream {
		remove := func() { _ = os.Remove(temp) }
		// After an interrupt the process may be killed before fill returns.
		defer context.AfterFunc(c.Context(), remove)()
		defer remove()
	}
	defer func() { _ = f.file.Close() }()

	var nameless *os.File // rank 0's, open until it has a name
	defer func() { _ = nameless.Close() }()
	if !f.stream {
		if nameless, f.file, err = t.shareNameless(c, s); err != nil {
			return err
		}
	}
	named := f.file == nil
	if c.Rank() == 0 && named {
		f.file, err = t.create(s.Size)
	} else if c.Rank() == 0 && s.Size > 0 {
		err = reserve(f.file, s.Size)
	}
	if err := agree(err); err != nil {
		return err
	}
	if c.Rank() > 0 && !f.stream && named {
		if f.file, err = os.OpenFile(temp, os.O_WRONLY, 0); errors.Is(err, fs.ErrNotExist) {
			err = errors.New("this rank does not see the file that rank 0 made; all ranks must share the directory")
		}
	}
	if err := agree(err); err != nil {
		return err
	}

	if err := fill(f); err != nil {
		return err
	}
	if f.file != nil {
		err = f.finish(t, s.Sync)
	}
	if err := agree(err); err != nil {
		return err
	}
	if c.Rank() == 0 && !f.stream {
		err = t.publish(nameless)
	}
	return agree(err)
}

// shareNameless gives rank 0 a file that has no name, and every rank a handle on it, or else nil to all. It is collective.
func (t target) shareNameless(c *world.Comm, s Spec) (nameless, own *os.File, err error) {
	var card string
	if c.Rank() == 0 {
		nameless, card = createNameless(t.dir(), t.mode())
	}
	all, err := c.Concatenate(world.Signature{Verb: s.Verb}, []byte(card))
	missing := []int{0}
	if own = openNameless(string(all)); own == nil {
		missing[0] = 1
	}
	if err = cmp.Or(err, world.Reduce(c, s.Verb, arith.Max, missing)); err != nil || missing[0] > 0 {
		_, _ = nameless.Close(), own.Close()
		return nil, nil, err
	}
	return nameless, own, nil
}

// share returns the text, which only rank 0 has, or the error of any rank.
func share(c *world.Comm, s Spec, text string, err error) (string, error) {
	if err := c.Agree(s.Verb, fmt.Sprintf("the path %q", s.Path), err); err != nil {
		return "", err
	}
	all, err := c.Concatenate(world.Signature{Verb: s.Verb}, []byte(text))
	return string(all), err
}

// finish closes the file, which is when a network file system reports a failed write.
func (f *File) finish(t target, sync bool) error {
	if f.stream {
		return f.file.Close()
	}
	err := t.inherit(f.file)
	if sync && err == nil {
		err = f.file.Sync()
	}
	return cmp.Or(err, f.file.Close())
}

// describe names the user's path in an error, in place of the temporary one.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
