package npy

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/kernel/transpose"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/region"
	"github.com/riffle-go/riffle/internal/world"
)

// transfer moves a distributed array to or from a file, a tile at a time.
type transfer struct {
	settings
	comm    *world.Comm
	verb    world.Verb // NpyRead or NpyWrite
	header  Header
	layout  *grid.Layout
	width   int           // bytes an element
	file    region.Region // the whole array
	own     region.Region // this rank's box, as it lies in local
	local   []byte
	convert conversion

	access func(b []byte, offset int64) error // reads or writes, at an offset into the data
	stream bool                               // only rank 0 may call access, and only in order
}

func newTransfer(verb world.Verb, h Header, l *grid.Layout, local []byte, convert conversion, options []Option) *transfer {
	shape := h.GridShape()
	return &transfer{
		settings: settle(options), comm: (*world.Comm)(l.Comm()), verb: verb, header: h, layout: l, width: h.Dtype.Size,
		file:  region.New(region.Box{Start: make([]int, len(shape)), Size: shape}, h.Order()),
		own:   regionOf(l, l.Comm().Rank()),
		local: local, convert: convert,
	}
}

// regionOf returns a rank's box as it lies in that rank's slice.
func regionOf(l *grid.Layout, rank int) region.Region {
	return region.New(region.Box(l.PaddedBoxOf(rank)), l.Order()).Part(region.Box(l.BoxOf(rank)))
}

func (t *transfer) writing() bool { return t.verb == world.NpyWrite }

func checkLen(got, want int) error {
	if got < want {
		return fmt.Errorf("the slice has length %d, want at least %d", got, want)
	}
	return nil
}

func (t *transfer) checkShape() error {
	if shape := t.layout.Shape(); !slices.Equal(shape, t.file.Size) {
		return fmt.Errorf("the layout has shape %v, want the file's %v", shape, t.file.Size)
	}
	return nil
}

// agree checks that the ranks have the same header, and boxes from the same layout.
func (t *transfer) agree(err error) error {
	err = cmp.Or(err, t.comm.CheckIdle("the slice", t.local, !t.writing()))
	boxes := crc32.NewIEEE()
	for rank := range t.comm.Size() {
		r := regionOf(t.layout, rank)
		_, _ = boxes.Write(mem.Bytes(slices.Concat(r.Start, r.Size, r.Strides)))
	}
	return t.comm.Agree(t.verb, fmt.Sprintf("%v, layout %08x with Order %v, Sync %t", t.header, boxes.Sum32(), t.own.Order, t.sync), cmp.Or(t.refused, err))
}

// run is collective, and returns the same error on all ranks.
func (t *transfer) run() error {
	switch {
	case t.file.Len() == 0:
		return nil
	case t.stream || t.fragmented():
		return t.exchange()
	}
	return t.conclude(t.direct())
}

// conclude gives all ranks the error of one.
func (t *transfer) conclude(err error) error {
	if failure := t.comm.Err(); failure != nil {
		return failure
	}
	return t.comm.Agree(t.verb, "", err)
}

// fragmented reports whether any rank's box lies in the file in many short stretches.
func (t *transfer) fragmented() bool {
	for rank := range t.comm.Size() {
		box := t.layout.BoxOf(rank)
		if n, _ := t.file.Stretch(region.Box(box)); n < box.Len() && n*t.width < t.limits.minRun {
			return true
		}
	}
	return false
}

// direct moves this rank's box by itself.
func (t *transfer) direct() error {
	if t.own.Len() == 0 {
		return nil
	}
	tiles := t.limits.tiles(region.New(t.own.Box, t.file.Order), t.own.Order, t.width)
	// A conversion on the way out must not change the caller's slice.
	inPlace := t.own.Len() == t.layout.Len() && sameOrder(t.own, t.file.Order) && (t.convert == nil || !t.writing())
	var scratch []byte
	for i := range tiles.count() {
		tile := tiles.at(i)
		local, size := t.local[t.own.Offset(tile.Start)*t.width:], tile.Len()*t.width
		var err error
		switch {
		case inPlace:
			err = t.moveTile(tile, local[:size])
		case t.writing():
			scratch = mem.Resize(scratch, size)
			t.reorder(tile.Size, scratch, tile.Strides, local, t.own.Strides)
			err = t.moveTile(tile, scratch)
		default:
			scratch = mem.Resize(scratch, size)
			err = t.moveTile(tile, scratch)
			t.reorder(tile.Size, local, t.own.Strides, scratch, tile.Strides)
		}
		if err := cmp.Or(err, t.comm.Err()); err != nil {
			return err
		}
		t.report(i+1, tiles.count())
	}
	return nil
}

func (t *transfer) reorder(size []int, dst []byte, dstStrides []int, src []byte, srcStrides []int) {
	axes := make([]transpose.Axis, len(size))
	for i, n := range size {
		axes[i] = transpose.Axis{Len: n, Dst: dstStrides[i] * t.width, Src: srcStrides[i] * t.width}
	}
	transpose.New(t.width, axes, transpose.Options{Level: t.comm.Level(), Footprint: len(dst)}).Copy(dst, src)
}

// moveTile moves a tile between the file and b, where it is packed. It converts b in place.
func (t *transfer) moveTile(tile region.Region, b []byte) error {
	if t.convert != nil && t.writing() {
		t.convert(b)
	}
	rest := b
	for offset, n := range t.file.Stretches(tile.Box) {
		if err := t.access(rest[:n*t.width], int64(offset*t.width)); err != nil {
			return err
		}
		rest = rest[n*t.width:]
	}
	if t.convert != nil && !t.writing() {
		t.convert(b)
	}
	return nil
}
