package scale

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

var huge = ranktest.Programs{"transpose": hugeTranspose, "route": hugeRoute, "slots": hugeSlots}

func TestMain(m *testing.M) {
	huge.Serve()
	m.Run()
}

func TestMoreThan2To31Elements(t *testing.T) {
	if os.Getenv("RIFFLE_TEST_HUGE") == "" {
		t.Skip("it needs up to 16 GiB: set RIFFLE_TEST_HUGE")
	}
	for name, program := range huge {
		t.Run(name, func(t *testing.T) {
			ranktest.UnderMPI(t, 2, name)
			for _, topology := range ranktest.Topologies {
				t.Run(topology.Name, func(t *testing.T) {
					defer debug.FreeOSMemory()
					if err := topology.Run(t.Context(), 2, program); err != nil {
						t.Error(err)
					}
				})
			}
		})
	}
}

// value depends on all bits of an index, so that one which has been narrowed reads another value.
func value(index int) byte { return byte(uint64(index) * 0x9e3779b97f4a7c15 >> 56) }

func hugeTranspose(c *riffle.Comm) error {
	const rows, cols = 65551, 65539
	from := ranktest.Must(grid.New(c, []int{rows, cols}, grid.Whole(1)))
	to := ranktest.Must(from.Pencil(0, grid.Order(1, 0)))
	if min(from.Len(), to.Len()) <= 1<<31 {
		return fmt.Errorf("the slices have only %d and %d elements", from.Len(), to.Len())
	}
	src, dst := make([]byte, from.Len()), make([]byte, to.Len())
	for at, first := 0, from.Box().Start[0]*cols; at < len(src); at++ {
		src[at] = value(first + at)
	}
	if err := ranktest.Must(grid.NewTranspose[byte](to, from)).Forward(dst, src); err != nil {
		return err
	}
	for j, first := 0, to.Box().Start[1]; j < to.Box().Size[1]; j++ {
		for i, got := range dst[j*rows:][:rows] {
			if want := value(i*cols + first + j); got != want {
				return fmt.Errorf("point (%d, %d) is %d, want %d", i, first+j, got, want)
			}
		}
	}
	return nil
}

// Each rank's array has more than 2^31 elements, of which it keeps every third item.
func hugeRoute(c *riffle.Comm) error {
	const stride, items = 257, 3 * 2_800_000
	destination := func(rank, item int) int { return rank ^ min(item%3, 1) }
	destRanks, sent, arrived := make([]int, items), make([]byte, items*stride), make([]byte, items*stride)
	for i := range destRanks {
		destRanks[i] = destination(c.Rank(), i)
	}
	for at := range sent {
		sent[at] = value(c.Rank()*len(sent) + at)
	}
	if err := route.Forward(ranktest.Must(route.New(c, destRanks)), arrived, sent, stride); err != nil {
		return err
	}
	for source := range 2 {
		for item := range items {
			if destination(source, item) != c.Rank() {
				continue
			}
			for i, got := range arrived[:stride] {
				if want := value(source*len(sent) + item*stride + i); got != want {
					return fmt.Errorf("element %d of rank %d's item %d is %d, want %d", i, source, item, got, want)
				}
			}
			arrived = arrived[stride:]
		}
	}
	return nil
}

// Slots beyond 2^32 need more than the 32-bit positions that smaller routes keep.
func hugeSlots(c *riffle.Comm) error {
	const items, step = 100_003, 43_003
	destRanks, ids, sent := make([]int, items), make([]int, items), make([]byte, items)
	for i := range ids {
		destRanks[i], ids[i] = 1-c.Rank(), i*7919%items*step
		sent[i] = value(ids[i]+c.Rank()) | 1
	}
	r := ranktest.Must(route.New(c, destRanks, route.DestIDs(ids)))
	if r.Len() <= 1<<32 {
		return fmt.Errorf("there are only %d slots", r.Len())
	}
	arrived, back := make([]byte, r.Len()), make([]byte, items)
	ranktest.Check(route.Forward(r, arrived, sent, 1))
	for slot := 0; slot < len(arrived); slot += step {
		if want := value(slot+1-c.Rank()) | 1; arrived[slot] != want {
			return fmt.Errorf("slot %d is %d, want %d", slot, arrived[slot], want)
		}
	}
	ranktest.Check(route.Reverse(r, back, arrived, 1))
	return ranktest.Equal("the way back", back, sent)
}
