package npy

import (
	"cmp"
	"fmt"

	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/outfile"
	"github.com/riffle-go/riffle/internal/world"
)

// Write saves the array of which src is this rank's box in l, in C order and with T's dtype.
// It is collective over l's ranks, which pass the same path.
//
// The file appears whole or not at all. A symbolic link is followed, a file that is replaced keeps its permissions,
// and a pipe or a device is written into, in order.
func Write[T Element](path string, l *grid.Layout, src []T, options ...Option) error {
	return WriteAs(path, Header{Dtype: DtypeOf[T](), Shape: l.Shape()}, l, src, options...)
}

// WriteAs is [Write] with the caller's header, for Fortran order, the other byte order or a 0-d array.
// Its GridShape must be l's shape, and its dtype T's in either byte order. It is collective.
func WriteAs[T Element](path string, h Header, l *grid.Layout, src []T, options ...Option) error {
	convert, err := conversionFor[T](h.Dtype)
	return write(path, h, l, mem.Bytes(src), convert, options, cmp.Or(err, checkLen(len(src), l.Len())))
}

// WriteBytes is [WriteAs] for any dtype. Each element takes Dtype.Size bytes of src, which go into the file as they are.
// It is collective.
func WriteBytes(path string, h Header, l *grid.Layout, src []byte, options ...Option) error {
	return write(path, h, l, src, nil, options, checkLen(len(src), l.Len()*h.Dtype.Size))
}

func write(path string, h Header, l *grid.Layout, src []byte, convert conversion, options []Option, err error) error {
	t := newTransfer(world.NpyWrite, h, l, src, convert, options)
	defer engine.OneShot(t.comm, t.verb, nil).End()
	_, sizeErr := h.dataSize()
	if err = cmp.Or(sizeErr, t.checkShape(), err); err != nil {
		err = fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := t.agree(err); err != nil {
		return err
	}
	return t.create(path, t.run)
}

// create has fill write the data of a new file, through t.access.
func (t *transfer) create(path string, fill func() error) error {
	header := t.header.encode()
	data, size := int64(len(header)), int64(t.file.Len())*int64(t.width)
	return outfile.Write(t.comm, outfile.Spec{Verb: t.verb, Path: path, Size: data + size, Sync: t.sync}, func(f *outfile.File) (err error) {
		if t.comm.Rank() == 0 {
			_, err = f.WriteAt(header, 0)
		}
		if err := t.comm.Agree(t.verb, "", err); err != nil {
			return err
		}
		t.stream = f.Stream()
		t.access = func(b []byte, offset int64) error {
			_, err := f.WriteAt(b, data+offset)
			return err
		}
		return fill()
	})
}
