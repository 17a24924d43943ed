package endurance

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/gs"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

// A job makes a plan, runs it some rounds, checks each against a formula and closes the plan. A round overwrites its arrays
// as soon as it may, so that the race detector sees any peer that is still at them.
type job struct {
	*riffle.Comm
	edge, rounds int
	shared       bool
	options      []riffle.Option
	buffers      [][]float64
}

var patterns = []func(*job) error{
	(*job).transpose, (*job).inPlace, (*job).halo, (*job).route, (*job).gatherScatter, (*job).transform, (*job).multiply, (*job).collectives,
}

func (j *job) run(pattern int) error {
	if err := patterns[pattern](j); err != nil {
		return fmt.Errorf("pattern %d with edge %d and %v: %w", pattern, j.edge, j.options, err)
	}
	for _, b := range j.buffers {
		Check(riffle.Free(j.Comm, b))
	}
	return nil
}

func (j *job) array(n int) []float64 {
	if !j.shared {
		return make([]float64, n)
	}
	j.buffers = append(j.buffers, Must(riffle.Alloc[float64](j.Comm, n)))
	return j.buffers[len(j.buffers)-1]
}

func (j *job) layouts() (to, from *grid.Layout) {
	from = Must(grid.New(j.Comm, []int{j.edge, j.edge + 1}, grid.Whole(1)))
	return Must(from.Pencil(0, grid.Order(1, 0))), from
}

func label(round, row, column int) float64 { return float64(round<<20 + row<<10 + column) }

func fill(l *grid.Layout, u []float64, round int) []float64 {
	for at, index := range l.Points() {
		u[at] = label(round, index[0], index[1])
	}
	return u
}

func holds(l *grid.Layout, u []float64, round int) error {
	return Equal("the array", u[:l.Len()], fill(l, make([]float64, l.Len()), round))
}

// transpose has two operations in flight, which ranks wait for in different orders.
func (j *job) transpose() (err error) {
	to, from := j.layouts()
	t := Must(grid.NewTranspose[float64](to, from, j.options...))
	a, b, c, d := j.array(to.Len()), j.array(from.Len()), j.array(from.Len()), j.array(to.Len())
	for round := range j.rounds {
		requests := []riffle.Request{Must(t.StartForward(a, fill(from, b, round))), Must(t.StartReverse(c, fill(to, d, -round)))}
		first := (j.Rank() + round) % 2
		Must(requests[1-first].Test())
		err = cmp.Or(err, requests[first].Wait(), requests[1-first].Wait(), holds(to, a, round), holds(from, c, -round))
	}
	return cmp.Or(err, t.Close())
}

func (j *job) inPlace() (err error) {
	to, from := j.layouts()
	p := Must(grid.NewInPlace[float64](to, from, j.options...))
	u := j.array(p.Len())
	for round := range j.rounds {
		err = cmp.Or(err, p.Forward(fill(from, u, round)), holds(to, u, round), p.Reverse(u), holds(from, u, round))
	}
	return cmp.Or(err, p.Close())
}

func (j *job) halo() (err error) {
	const width = 2
	l := Must(grid.New(j.Comm, []int{j.edge, j.edge}, grid.Ghosts(width), grid.Periodic(0, 1)))
	h, u, box := Must(grid.NewHalo[float64](l, j.options...)), j.array(l.Len()), l.PaddedBox()
	for round := range j.rounds {
		var want []float64
		for i := range box.Len() {
			want = append(want, label(round, (box.Start[0]+i/box.Size[1]+j.edge)%j.edge, (box.Start[1]+i%box.Size[1]+j.edge)%j.edge))
		}
		err = cmp.Or(err, h.Update(fill(l, u, round)), Equal("the field", u, want))
		// Accumulating moves the ghosts' total onto the points.
		for i := range u {
			u[i] = 1
		}
		total := []float64{-float64(l.Len())}
		Check(h.Accumulate(u))
		for at := range l.Points() {
			total[0] += u[at]
		}
		err = cmp.Or(err, riffle.AllReduce(j.Comm, total, riffle.Sum), Equal("the excess", total, []float64{0}))
	}
	return cmp.Or(err, h.Close())
}

func (j *job) route() (err error) {
	n := j.edge * j.edge / 2
	destOf := func(rank, item int) int { return (item*item/3 + rank) % j.Size() }
	destRanks := make([]int, n)
	for i := range destRanks {
		destRanks[i] = destOf(j.Rank(), i)
	}
	r := Must(route.New(j.Comm, destRanks, j.options...))
	items, back, arrived := j.array(n), j.array(n), j.array(r.Len())
	for round := range j.rounds {
		var want []float64
		for rank := range j.Size() {
			for i := range n {
				if destOf(rank, i) == j.Rank() {
					want = append(want, label(round, i, rank))
				}
			}
		}
		for i := range items {
			items[i] = label(round, i, j.Rank())
		}
		err = cmp.Or(err, route.Forward(r, arrived, items, 1), Equal("arrived", arrived, want), route.Reverse(r, back, arrived, 1), Equal("back", back, items))
		for i := range want {
			want[i] *= 2
		}
		err = cmp.Or(err, route.Reduce(r, riffle.Sum, arrived, items, 1), Equal("the sums", arrived, want))

		var ragged, returned route.Ragged[float64]
		sent := route.Ragged[float64]{Offsets: make([]int, n+1), Values: items}
		for i := range sent.Offsets {
			sent.Offsets[i] = i / 3 * 3
		}
		err = cmp.Or(err, route.ForwardRagged(r, &ragged, sent), route.ReverseRagged(r, &returned, ragged), Equal("the values", returned.Values, items[:n/3*3]))
	}
	return cmp.Or(err, r.Close())
}

// gatherScatter has two copies of each id on every rank, and changes the number of fields from round to round.
func (j *job) gatherScatter() (err error) {
	n := j.edge * j.edge / 4
	ids := make([]int64, 2*n)
	for i := range ids {
		ids[i] = int64((i + j.Rank()) % n)
	}
	g, fields := Must(gs.New(j.Comm, ids, j.options...)), [][]float64{j.array(2 * n), j.array(2 * n), j.array(2 * n)}
	for round := range j.rounds {
		some, want := fields[:1+round%2*2], make([]float64, 2*n)
		for i, id := range ids {
			want[i] = float64(2*j.Size()) * label(round, int(id), 0)
			for _, field := range some {
				field[i] = label(round, int(id), 0)
			}
		}
		err = cmp.Or(err, gs.Apply(g, riffle.Sum, some...), Equal("the sums", some[len(some)-1], want))
	}
	return cmp.Or(err, g.Close())
}

// transform turns a wave into a spike.
func (j *job) transform() (err error) {
	_, l := j.layouts()
	f := Must(fft.NewComplex[complex128](l, j.options...))
	u, spectrum := make([]complex128, l.Len()), make([]complex128, f.Spectrum().Len())
	for round := range j.rounds {
		for at, x := range l.Points() {
			u[at] = cmplx.Rect(1/float64(j.edge*(j.edge+1)), 2*math.Pi*(float64(round*x[0])/float64(j.edge)+float64(x[1])/float64(j.edge+1)))
		}
		Check(f.Forward(spectrum, u))
		for at, k := range f.Spectrum().Points() {
			if spike := k[0] == round%j.edge && k[1] == 1; spike != (cmplx.Abs(spectrum[at]-1) < 1e-9) || !spike && cmplx.Abs(spectrum[at]) > 1e-9 {
				err = fmt.Errorf("mode %v is %v", k, spectrum[at])
			}
		}
		Check(f.Inverse(u, spectrum))
	}
	return cmp.Or(err, f.Close())
}

// multiply squares a matrix whose elements are all the same.
func (j *job) multiply() (err error) {
	const blocks = 4
	size := j.edge/blocks + 1
	sizes := slices.Repeat([]int{size}, blocks)
	a := Must(blocksparse.New(j.Comm, sizes, sizes))
	square := Must(a.Like())
	for round := range j.rounds {
		for i := range blocks * blocks {
			if a.Owns(i/blocks, i%blocks) {
				Check(a.Put(i/blocks, i%blocks, slices.Repeat([]float64{float64(round + 1)}, size*size)))
			}
		}
		Must(blocksparse.Multiply(square, 1, a, a, 0, j.options...))
		n, element := float64(blocks*size), float64((round+1)*(round+1)*blocks*size)
		err = cmp.Or(err, Equal("the checksum", []float64{Must(square.Checksum())}, []float64{n * n * element * element}))
	}
	a.Clear()
	square.Clear()
	return err
}

func (j *job) collectives() (err error) {
	u := j.array(j.edge * j.edge)
	all := func(value int) []float64 { return slices.Repeat([]float64{float64(value)}, len(u)) }
	for round := range j.rounds {
		copy(u, all(round+1))
		err = cmp.Or(err, riffle.AllReduce(j.Comm, u, riffle.Sum), Equal("the sum", u, all(j.Size()*(round+1))),
			riffle.ExclusiveScan(j.Comm, u, riffle.Sum), Equal("the scan", u, all(j.Rank()*j.Size()*(round+1))),
			riffle.Broadcast(j.Comm, u, round%j.Size()), Equal("the copy", u, all(round%j.Size()*j.Size()*(round+1))))
	}
	return err
}
