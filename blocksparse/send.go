package blocksparse

import (
	"cmp"
	"iter"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

// parcels is memory that send may use, up to its capacity: for the values that leave, and those that arrive.
type parcels struct{ out, in []float64 }

// send moves each block to the rank that dest names for it, and is collective. It returns the blocks
// that stay, which are not copied, and then the arrivals in order of rank.
func (p *parcels) send(c *world.Comm, blocks iter.Seq[Block], dest func(i, j int) int, options []riffle.Option) ([]Block, error) {
	var (
		here           []Block
		ranks, indices []int
		leaving        [][]float64
		out, in        = route.Ragged[float64]{Offsets: []int{0}}, route.Ragged[float64]{Values: p.in}
		total          int
	)
	for b := range blocks {
		if to := dest(b.Row, b.Col); to == c.Rank() {
			here = append(here, b)
		} else {
			total += len(b.Values)
			ranks, indices = append(ranks, to), append(indices, b.Row, b.Col)
			leaving, out.Offsets = append(leaving, b.Values), append(out.Offsets, total)
		}
	}
	out.Values = mem.Resize(p.out, total)
	for n, values := range leaving {
		copy(out.At(n), values)
	}

	// The route runs once, so tuning it would be a loss.
	r, err := route.New((*riffle.Comm)(c), ranks, append(slices.Clip(options), riffle.TuneNone)...)
	if err != nil {
		return nil, err
	}
	arrived := make([]int, 2*r.Len())
	if err := cmp.Or(route.Forward(r, arrived, indices, 2), route.ForwardRagged(r, &in, out), r.Close()); err != nil {
		return nil, err
	}
	here = slices.Grow(here, len(arrived)/2)
	for n := range len(arrived) / 2 {
		here = append(here, Block{arrived[2*n], arrived[2*n+1], in.At(n)})
	}
	p.in = in.Values
	return here, nil
}
