package npy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/region"
	"github.com/riffle-go/riffle/internal/world"
)

// Transpose saves f's array in C order with its axes permuted, as numpy.transpose does: the output's axis i is f's axes[i].
// Once it has written it closes f, whose path may be the output's. It is collective, and otherwise like [Write],
// whose name it has in errors and statistics.
//
// It goes from file to file a tile at a time. Only if tiles would cut a file too finely, or the output is a pipe
// or a device, does it hold the array, which must then fit in the ranks' memory.
func Transpose(c *riffle.Comm, path string, f *File, axes []int, options ...Option) error {
	defer engine.OneShot((*world.Comm)(c), world.NpyWrite, nil).End()
	s := settle(options)
	err := s.refused
	if len(axes) != len(f.header.Shape) || len(axes) > 0 && !slices.Equal(slices.Sorted(slices.Values(axes)), Header{Shape: axes}.Order()) {
		err = fmt.Errorf("cannot write %s: the axes are %v, want each of the %d once", path, axes, len(f.header.Shape))
	}
	args := fmt.Sprintf("%v with axes %v, Sync %t", f.header, axes, s.sync)
	if err := (*world.Comm)(c).Agree(world.NpyWrite, args, err); err != nil {
		return err
	}
	result := Header{Dtype: f.header.Dtype, Shape: permute(f.header.Shape, axes)}
	if len(axes) == 0 {
		axes = f.header.Order() // a 0-d array is laid out on one axis
	}
	// Each side lies in memory as it does in its file, so that reading and writing move long runs as they are.
	from, err := slabs(c, f.header.GridShape(), f.header.Order())
	if err != nil {
		return err
	}
	to, err := slabs(c, f.header.GridShape(), axes)
	if err != nil {
		return err
	}
	// The output keeps the input's names for the axes.
	in, out := newTransfer(world.NpyRead, f.header, from, nil, nil, options), newTransfer(world.NpyWrite, result, to, nil, nil, options)
	in.access, out.file = f.readAt, region.New(in.file.Box, axes)
	return out.create(path, func() (err error) {
		if tiles, ok := out.tilesFrom(in); ok {
			err = out.conclude(out.copyTiles(in, tiles))
		} else {
			err = out.copyWhole(c, in)
		}
		_ = f.Close() // Windows does not replace an open file
		return err
	})
}

// tilesFrom returns the smallest tiles that lie in long stretches of both files, if there are any.
func (t *transfer) tilesFrom(in *transfer) (tiles, bool) {
	run := t.limits.minRun / 2
	most := min(mostTiles*t.limits.tile, max(t.limits.tile, t.file.Len()*t.width/(mostTiles*t.comm.Size())))
	for size := t.limits.tile; size <= most && t.file.Len() > 0 && !t.stream; size *= 2 {
		cut := limits{tile: size, row: run}.tiles(t.file, in.file.Order, t.width)
		first := cut.at(0)
		if n, _ := t.file.Stretch(first.Box); n*t.width >= run && first.Len()*t.width <= size {
			return cut, true
		}
	}
	return tiles{}, false
}

func (t *transfer) copyTiles(in *transfer, cut tiles) error {
	first := cut.at(0)
	read, turned := mem.Aligned(first.Len()*t.width), mem.Aligned(first.Len()*t.width)
	own := divideUp(cut.count()-t.comm.Rank(), t.comm.Size())
	for i := range own {
		tile := cut.at(t.comm.Rank() + i*t.comm.Size())
		source := region.New(tile.Box, in.file.Order)
		if err := in.moveTile(source, read); err != nil {
			return err
		}
		t.reorder(tile.Size, turned, tile.Strides, read, source.Strides)
		if err := cmp.Or(t.moveTile(tile, turned), t.comm.Err()); err != nil {
			return err
		}
		t.report(i+1, own)
	}
	return nil
}

// copyWhole reads the array, transposes it in place and writes it.
func (t *transfer) copyWhole(c *riffle.Comm, in *transfer) error {
	data, err := riffle.Alloc[byte](c, max(in.layout.Len(), t.layout.Len())*t.width)
	if err != nil {
		return fmt.Errorf("the array must fit in memory: %w", err)
	}
	if report := t.progress; report != nil {
		in.progress, t.progress = func(done float64) { report(done / 2) }, func(done float64) { report((1 + done) / 2) }
	}
	in.local, t.local = data, data
	if err = in.run(); err == nil {
		err = transposers[t.width](t.layout, in.layout, data)
	}
	if err == nil {
		err = t.run()
	}
	return cmp.Or(err, riffle.Free(c, data))
}

// slabs splits one axis: the slowest in order that the ranks can share about evenly, or else the longest.
func slabs(c *riffle.Comm, shape, order []int) (*grid.Layout, error) {
	const evenEnough = 8 // indices a rank
	axis := slices.MaxFunc(order, func(x, y int) int { return cmp.Compare(shape[x], shape[y]) })
	if i := slices.IndexFunc(order, func(x int) bool { return shape[x]%c.Size() == 0 || shape[x] >= evenEnough*c.Size() }); i >= 0 {
		axis = order[i]
	}
	procs := slices.Repeat([]int{1}, len(shape))
	procs[axis] = c.Size()
	return grid.New(c, shape, grid.Procs(procs...), grid.Order(order...))
}

// transposers has an entry for the size of every dtype.
var transposers = map[int]func(to, from *grid.Layout, data []byte) error{
	1: transposeAs[[1]byte], 2: transposeAs[[2]byte], 4: transposeAs[[4]byte], 8: transposeAs[[8]byte],
	12: transposeAs[[12]byte], 16: transposeAs[[16]byte], 24: transposeAs[[24]byte], 32: transposeAs[[32]byte],
}

func transposeAs[T any](to, from *grid.Layout, data []byte) error {
	plan, err := grid.NewInPlace[T](to, from)
	if err != nil {
		return err
	}
	if err := plan.Forward(mem.Slice[T](data)); err != nil {
		return err
	}
	return plan.Close()
}

func permute(values, axes []int) []int {
	permuted := make([]int, len(axes))
	for i, axis := range axes {
		permuted[i] = values[axis]
	}
	return permuted
}
