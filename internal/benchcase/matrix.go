package benchcase

import (
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// tap catches the bytes that a rank sends to each other in a case's timed call. It is nil unless [Matrix] is running.
type tap struct{ sent []int64 }

// Matrix runs a case and returns the bytes that one call was measured to send from each rank to each, as [from][to].
// It is collective over the world, and leaves the ranks with a meter, which costs later calls a little.
func Matrix(c *riffle.Comm, k Case) ([][]int64, error) {
	meter, t := stats.On((*world.Comm)(c)), world.Kept[tap]((*world.Comm)(c))
	defer func(all bool) { meter.All, t.sent = all, nil }(meter.All)
	meter.All, t.sent = true, make([]int64, c.Size())
	if _, err := Run(c, k, Effort{}); err != nil {
		return nil, err
	}
	all := make([]int64, c.Size()*c.Size())
	err := riffle.AllGather(c, all, t.sent)
	return slices.Collect(slices.Chunk(all, c.Size())), err
}

// warmUp makes one call, and gives the tap its traffic. A case's other timed operation, its floor, has none.
func (op operation) warmUp(c *riffle.Comm) error {
	if t := world.Kept[tap]((*world.Comm)(c)); t.sent != nil {
		meter, call := stats.On((*world.Comm)(c)), op.call
		op.call = func() error {
			before, err := meter.SentTo(c.Size()), call()
			for rank, after := range meter.SentTo(c.Size()) {
				t.sent[rank] += after - before[rank]
			}
			return err
		}
	}
	_, err := op.once(c)
	return err
}
