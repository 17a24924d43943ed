package riffle_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestMain(m *testing.M) {
	programs := Programs{"collectives": checkAll, "methods": checkMethods, "huge": checkHuge, "no windows": checkWithoutWindows}
	for name, f := range faults {
		programs[name] = f.program
	}
	programs.Serve()
	goleak.VerifyTestMain(m)
}

func checkAll(c *riffle.Comm) error {
	checkCollectives(c)
	return cmp.Or(checkSameBits(c), checkSplit(c), checkAlloc(c))
}

func TestCollectives(t *testing.T) {
	counts := []int{1, 2, 3, 5, 8, 13}
	if testing.Short() {
		counts = counts[:4]
	}
	for _, ranks := range counts {
		Each(t, ranks, checkAll)
	}
}

func TestCollectivesUnderMPI(t *testing.T) { UnderMPI(t, 3, "collectives") }

func series(rank, n int) []int64 {
	s := make([]int64, n)
	for i := range s {
		s[i] = int64((rank*37+i*11+i/23)%23 - 9)
	}
	return s
}

// checkCollectives tries lengths that go in a note, just not, in two segments and, on few ranks, in more than may be in flight.
func checkCollectives(c *riffle.Comm) {
	lengths := []int{0, 1, 5, 1025, 3000, 33000}
	if c.Size() <= 3 {
		lengths = append(lengths, 200001)
	}
	for round, n := range lengths {
		root := round % c.Size()
		own := func() []int64 {
			return append(Buffer[int64](c, n, (c.Rank()+round)%2 == 0)[:0], series(c.Rank(), n)...)
		}
		values := own()
		Check(riffle.Broadcast(c, values, root))
		Check(Equal("Broadcast", values, series(root, n)))

		all, want := make([]int64, n*c.Size()), []int64{}
		for rank := range c.Size() {
			want = append(want, series(rank, n)...)
		}
		Check(riffle.AllGather(c, all, series(c.Rank(), n)))
		Check(Equal("AllGather", all, want))

		for i, op := range []riffle.Op{riffle.Sum, riffle.Product, riffle.Min, riffle.Max} {
			if n > 5 && i != round%4 {
				continue
			}
			total := slices.Repeat([]int64{[]int64{0, 1, math.MaxInt64, math.MinInt64}[i]}, n)
			var below []int64
			for rank := range c.Size() {
				if rank == c.Rank() {
					below = slices.Clone(total)
				}
				for k, v := range want[rank*n:][:n] {
					total[k] = [...]int64{total[k] + v, total[k] * v, min(total[k], v), max(total[k], v)}[i]
				}
			}
			reduced, scanned := own(), own()
			Check(cmp.Or(riffle.AllReduce(c, reduced, op), riffle.ExclusiveScan(c, scanned, op), c.Barrier()))
			Check(cmp.Or(Equal("AllReduce", reduced, total), Equal("ExclusiveScan", scanned, below)))
		}
	}
}

func checkSameBits(c *riffle.Comm) error {
	type metres float64
	sum := []metres{[]metres{1e16, 1, -1e16}[c.Rank()%3]}
	many := slices.Repeat(sum, 40000)
	least := []float32{float32(c.Rank()), float32(c.Rank())}
	if c.Rank() == c.Size()/2 {
		least[1] = float32(math.NaN())
	}
	product := []complex128{1i}
	Check(cmp.Or(riffle.AllReduce(c, sum, riffle.Sum), riffle.AllReduce(c, least, riffle.Min), riffle.AllReduce(c, product, riffle.Product)))
	if least[0] != 0 || !math.IsNaN(float64(least[1])) || product[0] != []complex128{1, 1i, -1, -1i}[c.Size()%4] {
		return fmt.Errorf("the minima are %v and the product is %v", least, product)
	}
	sums := make([]metres, c.Size())
	Check(cmp.Or(riffle.AllGather(c, sums, sum), riffle.AllReduce(c, many, riffle.Sum)))
	return cmp.Or(Equal("the ranks' sums", sums, slices.Repeat(sum, c.Size())), Equal("a long sum", many, slices.Repeat(sum, len(many))))
}

func checkSplit(c *riffle.Comm) error {
	color := c.Rank()%3 - 1
	sub := Must(c.Split(color, -c.Rank()))
	if (sub == nil) != (color < 0) {
		return fmt.Errorf("color %d gives %v", color, sub)
	}
	if sub == nil {
		return nil
	}
	var want []int
	for rank := c.Size() - 1; rank >= 0; rank-- {
		if rank%3-1 == color {
			want = append(want, rank)
		}
	}
	got := make([]int, sub.Size())
	Check(riffle.AllGather(sub, got, []int{c.Rank()}))
	// Equal keys keep the order, and the groups make different numbers of calls.
	for range color {
		sub = Must(sub.Split(0, 0))
	}
	return cmp.Or(Equal("the group", got, want), Equal("this rank", []int{got[sub.Rank()]}, []int{c.Rank()}), checkSameBits(sub))
}

// refused returns an error unless err has all the wanted texts.
func refused(err error, want ...string) error {
	for _, text := range want {
		if err == nil || !strings.Contains(err.Error(), text) {
			return fmt.Errorf("got error %w, want one with %q", err, text)
		}
	}
	return nil
}

func checkAlloc(c *riffle.Comm) error {
	n := c.Rank() * 1000
	for range 2 {
		buf := Must(riffle.Alloc[complex128](c, n))
		Check(Equal("Alloc's memory", buf, make([]complex128, n)))
		for i := range buf {
			buf[i] = 1
		}
		Check(riffle.Free(c, buf))
	}

	last, onLast := fmt.Sprint("rank ", c.Size()-1), c.Rank()/max(c.Size()-1, 1)
	if c.Size() == 1 {
		onLast = 1
	}
	buf := Must(riffle.Alloc[byte](c, 10))
	_, negative := riffle.Alloc[byte](c, 5-6*onLast)
	_, huge := riffle.Alloc[complex128](c, onLast*math.MaxInt)
	_, pointers := riffle.Alloc[struct{ name [2]string }](c, 1)
	return errors.Join(
		refused(negative, "riffle.Alloc: "+last+": the length is -1"),
		refused(huge, last, "do not fit"),
		refused(pointers, "holds a pointer (string)"),
		refused(riffle.Free(c, buf[onLast:]), last, "not one that Alloc returned"),
		riffle.Free(c, buf),
		refused(riffle.Free(c, buf), "free already"))
}

func TestRefusedAllocLeavesNoTrace(t *testing.T) {
	Each(t, 4, func(c *riffle.Comm) error {
		for range 100 {
			_, err := riffle.Alloc[byte](c, int(mem.Total()/2))
			Check(refused(err, "the ranks on this machine want"))
			Must(riffle.Alloc[byte](c, 1))
		}
		return nil
	})
}

// The readers' polling empties their mailboxes, so those alone would not hold the root back.
func TestRootStaysNearItsReaders(t *testing.T) {
	var read atomic.Int64
	Each(t, 3, func(c *riffle.Comm) error {
		read.Store(0)
		Check(c.Barrier())
		for i := range 12000 {
			if c.Rank() == 1 {
				read.Store(int64(i))
				runtime.Gosched()
			} else if ahead := i - int(read.Load()); c.Rank() == 0 && ahead > 3000 {
				return fmt.Errorf("the root is %d calls ahead", ahead)
			}
			value := []int{i * (1 - min(c.Rank(), 1))}
			if Check(riffle.Broadcast(c, value, 0)); value[0] != i {
				return fmt.Errorf("broadcast %d brought %d", i, value[0])
			}
		}
		return nil
	})
}

func TestCollectivesAllocateNothing(t *testing.T) {
	Each(t, 3, func(c *riffle.Comm) error {
		values := make([]float64, 4)
		return NoAllocations(c, func() error { return cmp.Or(riffle.AllReduce(c, values, riffle.Sum), c.Barrier()) })
	})
}
