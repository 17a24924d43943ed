package npy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// File is one rank's handle on a .npy file that is open for reading.
type File struct {
	path   string
	file   *os.File
	header Header
	data   int64 // where the elements start
}

// Open reads a file's header, and checks that all of its data is there. It is collective, and every rank's path
// must lead to the same array.
func Open(c *riffle.Comm, path string) (*File, error) {
	f := &File{path: path}
	err := f.describe(f.open())
	if err := (*world.Comm)(c).Agree(world.NpyOpen, "a file of "+f.header.String(), err); err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) open() error {
	// Opening a pipe would wait for its writer.
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a directory")
	case !info.Mode().IsRegular():
		return errors.New("it is a pipe or a device, want a regular file")
	}
	if f.file, err = os.Open(f.path); err != nil {
		return err
	}
	f.header, f.data, err = readHeader(f.file, info.Size())
	return err
}

// describe names the file in an error, once.
func (f *File) describe(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read %s: %w", f.path, cmp.Or(errors.Unwrap(err), err))
}

// Header describes the file's array.
func (f *File) Header() Header {
	h := f.header
	h.Shape = slices.Clone(h.Shape)
	return h
}

// Close releases the file. It is local.
func (f *File) Close() error { return f.file.Close() }

// Read fills dst with this rank's box in l, whose shape must be the header's GridShape. T must be the file's dtype,
// in either byte order: values are never converted. It is collective over l's ranks.
func Read[T Element](f *File, l *grid.Layout, dst []T, options ...Option) error {
	convert, err := conversionFor[T](f.header.Dtype)
	return f.read(l, mem.Bytes(dst), convert, options, cmp.Or(err, checkLen(len(dst), l.Len())))
}

// ReadBytes is [Read] for any dtype. Each element takes Dtype.Size bytes of dst, just as they are in the file. It is collective.
func ReadBytes(f *File, l *grid.Layout, dst []byte, options ...Option) error {
	return f.read(l, dst, nil, options, checkLen(len(dst), l.Len()*f.header.Dtype.Size))
}

func (f *File) read(l *grid.Layout, dst []byte, convert conversion, options []Option, err error) error {
	t := newTransfer(world.NpyRead, f.header, l, dst, convert, options)
	defer engine.OneShot(t.comm, t.verb, nil).End()
	if err := t.agree(f.describe(cmp.Or(t.checkShape(), err))); err != nil {
		return err
	}
	t.access = f.readAt
	return t.run()
}

func (f *File) readAt(b []byte, offset int64) error {
	_, err := f.file.ReadAt(b, f.data+offset)
	if errors.Is(err, io.EOF) {
		err = errors.New("the file was truncated after it was opened")
	}
	return f.describe(err)
}
