package riffle_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/gs"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

// A pattern runs a fixed problem twice on one plan, and returns this rank's results.
// Each package's own tests compare it with an oracle.
type pattern func(c *riffle.Comm, options ...riffle.Option) []float64

var patterns = map[string]pattern{
	"transpose": runTranspose, "in place": runInPlace, "halo": runHalo, "route": runRoute, "gs": runGatherScatter, "multiply": runMultiply,
	"fft": runFFT,
}

// noisy returns numbers of such different sizes that another order of arithmetic would give other bits.
func noisy(c *riffle.Comm, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		k := (i*7919 + c.Rank()*104729) % 10007
		values[i] = math.Ldexp(float64(k-5000)/3, k%40)
	}
	return values
}

func cube(c *riffle.Comm, n int, options []riffle.Option) (plan *grid.Transpose[float64], to, from *grid.Layout) {
	from = Must(grid.New(c, []int{n, n, n}, grid.Whole(1, 2)))
	to = Must(from.Pencil(0, grid.Order(1, 2, 0)))
	return Must(grid.NewTranspose[float64](to, from, options...)), to, from
}

// runTranspose has a size that gives equal blocks, and one that does not.
func runTranspose(c *riffle.Comm, options ...riffle.Option) (results []float64) {
	for _, n := range []int{12 * c.Size(), 7} {
		plan, to, from := cube(c, n, options)
		for range 2 {
			dst, back := make([]float64, to.Len()), make([]float64, from.Len())
			Check(cmp.Or(plan.Forward(dst, noisy(c, from.Len())), plan.Reverse(back, dst)))
			results = slices.Concat(results, dst, back)
		}
		Check(plan.Close())
	}
	return results
}

func runInPlace(c *riffle.Comm, options ...riffle.Option) (results []float64) {
	from := Must(grid.New(c, []int{61, 67}, grid.Whole(1)))
	to := Must(from.Pencil(0, grid.Order(1, 0)))
	plan := Must(grid.NewInPlace[float64](to, from, options...))
	for range 2 {
		data := noisy(c, plan.Len())
		Check(plan.Forward(data))
		results = append(results, data[:to.Len()]...)
		Check(plan.Reverse(data))
		results = append(results, data[:from.Len()]...)
	}
	Check(plan.Close())
	return results
}

func runHalo(c *riffle.Comm, options ...riffle.Option) (results []float64) {
	l := Must(grid.New(c, []int{13, 9, 14}, grid.Ghosts(3, 1, 2), grid.Periodic(0, 2)))
	halo := Must(grid.NewHalo[float64](l, options...))
	for range 2 {
		u, v := noisy(c, l.Len()), noisy(c, l.Len()+1)[1:]
		Check(cmp.Or(halo.Accumulate(u, v), halo.Update(u)))
		results = slices.Concat(results, u, v)
	}
	Check(halo.Close())
	return results
}

func runRoute(c *riffle.Comm, options ...riffle.Option) (results []float64) {
	const n = 3000
	dests, ids, offsets := make([]int, n), make([]int, n), make([]int, n+1)
	for i := range dests {
		dests[i], ids[i], offsets[i+1] = i*i/7%c.Size(), i*31%500, offsets[i]+i%4
	}
	r := Must(route.New(c, dests, append(options, route.DestIDs(ids))...))
	for stride := 1; stride <= 2; stride++ {
		last, sums, back := make([]float64, stride*r.Len()), make([]float64, stride*r.Len()), make([]float64, stride*n)
		var ragged route.Ragged[float64]
		Check(cmp.Or(route.Forward(r, last, noisy(c, stride*n), stride), route.Reduce(r, riffle.Sum, sums, noisy(c, stride*n), stride),
			route.Reverse(r, back, sums, stride), route.ForwardRagged(r, &ragged, route.Ragged[float64]{Offsets: offsets, Values: noisy(c, 2*n)})))
		results = slices.Concat(results, last, sums, back, ragged.Values)
	}
	Check(r.Close())
	return results
}

func runGatherScatter(c *riffle.Comm, options ...riffle.Option) []float64 {
	ids := make([]int64, 3000)
	for i := range ids {
		ids[i] = int64((i*7 + 500*c.Rank()) % 2500)
	}
	g := Must(gs.New(c, ids, options...))
	u, v, w := noisy(c, len(ids)), noisy(c, len(ids)), noisy(c, len(ids))
	Check(cmp.Or(gs.Apply(g, riffle.Max, u), gs.Apply(g, riffle.Sum, u, v, w), g.Close()))
	return slices.Concat(u, v, w)
}

// runMultiply has packs that take several segments under a scratch limit.
func runMultiply(c *riffle.Comm, options ...riffle.Option) (results []float64) {
	sizes := []int{13, 0, 40, 5, 1, 24, 33, 7}
	a := Must(blocksparse.New(c, sizes, sizes))
	for i, rows := range sizes {
		for j, cols := range sizes {
			if a.Owns(i, j) && (i+2*j)%5 != 0 {
				Check(a.Put(i, j, noisy(c, rows*cols)))
			}
		}
	}
	product := Must(a.Like())
	Must(blocksparse.Multiply(product, 1, a, a, 0, options...))
	Must(blocksparse.Multiply(product, 0.3, product, a, 2, append(options, blocksparse.TransposeB())...))
	for b := range product.Blocks() {
		results = append(results, b.Values...)
	}
	return results
}

func runFFT(c *riffle.Comm, options ...riffle.Option) []float64 {
	l := Must(grid.New(c, []int{12, 10, 14}, grid.Whole(2)))
	f := Must(fft.NewReal[float64, complex128](l, options...))
	spectrum, back := make([]complex128, f.Spectrum().Len()), make([]float64, l.Len())
	Check(cmp.Or(f.Forward(spectrum, noisy(c, l.Len())), f.Inverse(back, spectrum), f.Close()))
	return slices.Concat(mem.Slice[float64](mem.Bytes(spectrum)), back)
}

func patternNames() []string { return slices.Sorted(maps.Keys(patterns)) }

func sameBits(what string, got, want []float64) error {
	return Equal(what, mem.Slice[uint64](mem.Bytes(got)), mem.Slice[uint64](mem.Bytes(want)))
}

func checkMethods(c *riffle.Comm) error {
	for _, name := range patternNames() {
		want := patterns[name](c, riffle.Auto)
		for _, method := range riffle.Methods() {
			for i, options := range [][]riffle.Option{{method}, {method, riffle.ScratchLimit(40 << 10), riffle.Lossless()}} {
				Check(sameBits(fmt.Sprintf("%s by %v, options %d", name, method, i), patterns[name](c, options...), want))
			}
		}
	}
	return nil
}

func TestEveryPatternWithEveryMethod(t *testing.T) {
	if testing.Short() {
		if err := Topologies[2].Run(t.Context(), 3, checkMethods); err != nil {
			t.Error(err)
		}
		return
	}
	Each(t, 1, checkMethods)
	Each(t, 5, checkMethods)
	Each(t, 6, func(c *riffle.Comm) error { return checkMethods(Must(c.Split(c.Rank()%2, -c.Rank()))) })
	UnderMPI(t, 3, "methods")
	AcrossNodes(t, "methods")
}

// Between goroutines Auto packs nothing, so what is packed shows that the chosen method ran in its place.
func TestChosenMethodIsUsedWithinANode(t *testing.T) {
	for _, method := range riffle.Methods() {
		t.Setenv("RIFFLE_METHOD", method.String())
		err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
			plan, to, from := cube(c, 20, nil)
			want := riffle.Stats{Method: method}
			if method != riffle.Auto {
				want.Packed, want.Compressed = 20*20*20*8/4, 20*20*20*8/4
			}
			return cmp.Or(plan.Forward(make([]float64, to.Len()), make([]float64, from.Len())), Equal("Stats", []riffle.Stats{plan.Stats()}, []riffle.Stats{want}))
		})
		if err != nil {
			t.Error(method, err)
		}
	}
}

func TestScratchLimitIsHonoured(t *testing.T) {
	const ranks, limit, overhead = 4, 256 << 10, 100 << 10
	// allocated returns the bytes that all ranks allocate in f.
	allocated := func(c *riffle.Comm, f func()) int {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		Check(c.Barrier())
		f()
		Check(c.Barrier())
		runtime.ReadMemStats(&after)
		return int(after.TotalAlloc - before.TotalAlloc)
	}
	for _, method := range riffle.Methods() {
		err := Topologies[len(Topologies)-1].Run(t.Context(), ranks, func(c *riffle.Comm) error {
			const n = 80
			options := []riffle.Option{method, riffle.ScratchLimit(limit)}
			src, dst, dests := make([]float64, n*n*n/ranks), make([]float64, n*n*n), make([]int, n*n*n/ranks)
			for i := range dests {
				dests[i] = i % 3
			}
			r := Must(route.New(c, dests, options...))
			for _, bytes := range []int{
				allocated(c, func() { plan, _, _ := cube(c, n, options); Check(plan.Forward(dst, src)) }),
				allocated(c, func() { Check(route.Reduce(r, riffle.Sum, dst, src, 1)) }),
			} {
				if bytes > ranks*(limit+overhead) {
					return fmt.Errorf("%d bytes were allocated for each rank", bytes/ranks)
				}
			}
			return nil
		})
		if err != nil {
			t.Error(method, err)
		}
	}
}

func TestLossyCompressionKeepsItsBound(t *testing.T) {
	const bound = 1e-6
	field := func(p []int) float64 {
		if special := p[0]*p[1] - 99; p[2] == 0 && special >= 0 && special < 3 {
			return []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[special]
		}
		return math.Sin(float64(p[0])/20) * math.Cos(float64(p[1]+p[2])/30)
	}
	for _, method := range riffle.Methods() {
		for _, option := range []riffle.Option{riffle.AbsoluteError(bound), riffle.MantissaBits(20)} {
			err := Topologies[len(Topologies)-1].Run(t.Context(), 2, func(c *riffle.Comm) error {
				plan, to, from := cube(c, 40, []riffle.Option{method, option})
				src, dst := make([]float64, from.Len()), make([]float64, to.Len())
				for at, p := range from.Points() {
					src[at] = field(p)
				}
				Check(plan.Forward(dst, src))
				for at, p := range to.Points() {
					if want := field(p); cmp.Compare(dst[at], want) != 0 && !(math.Abs(dst[at]-want) <= bound) {
						return fmt.Errorf("point %v is %v, want %v", p, dst[at], want)
					}
				}
				if ratio := plan.Stats().CompressionRatio(); ratio < 1.5 {
					return fmt.Errorf("the ratio is %v", ratio)
				}
				return nil
			})
			if err != nil {
				t.Error(method, err)
			}
		}
	}
}

func TestLossyCompressionIsRefusedWhereDataMustBeExact(t *testing.T) {
	lossy := riffle.AbsoluteError(0.5)
	for want, call := range map[string]func(c *riffle.Comm) error{
		"elements of int32 must arrive exactly": func(c *riffle.Comm) error {
			l := Must(grid.New(c, []int{4}))
			_, err := grid.NewTranspose[int32](l, l, lossy)
			return err
		},
		"elements of int must arrive exactly": func(c *riffle.Comm) error {
			_, err := route.Send(c, []int{0}, []int{1}, 1, lossy, route.DestIDs([]int{3}))
			return err
		},
		"the terms of a reduction must": func(c *riffle.Comm) error {
			return route.Reduce[float64](Must(route.New(c, nil, lossy)), riffle.Sum, nil, nil, 1)
		},
		"ghosts must arrive exactly": func(c *riffle.Comm) error {
			_, err := grid.NewHalo[float64](Must(grid.New(c, []int{4}, grid.Ghosts(1))), lossy)
			return err
		},
		"keys must": func(c *riffle.Comm) error {
			_, _, err := route.Number(c, []float64{1}, 1, lossy)
			return err
		},
		"the scratch limit is 100 bytes, want 16384 or more": func(c *riffle.Comm) error {
			_, err := route.New(c, nil, riffle.ScratchLimit(100))
			return err
		},
	} {
		if err := refused(riffle.Run(t.Context(), 2, call), want); err != nil {
			t.Error(err)
		}
	}
}

// checkHuge sends more than 2 GiB in one message.
func checkHuge(c *riffle.Comm) error {
	const n = 1<<28 + 1000
	shape := []int{n}
	own := func(rank int) *grid.Layout {
		return Must(grid.FromBox(c, shape, grid.Box{Start: []int{0}, Size: []int{n * (1 - (c.Rank()+rank)%2)}}))
	}
	from, to := own(0), own(1)
	src, dst := mem.Make[int64](from.Len()), mem.Make[int64](to.Len())
	for _, method := range []riffle.Method{riffle.Auto, riffle.Collective} {
		for i := range src {
			src[i] = int64(i) + int64(method)
		}
		plan := Must(grid.NewTranspose[int64](to, from, method))
		Check(cmp.Or(plan.Forward(dst, src), plan.Close()))
		for i, v := range dst {
			if v != int64(i)+int64(method) {
				return fmt.Errorf("%v: element %d is %d", method, i, v)
			}
		}
	}
	return nil
}

func TestMessageOverTwoGiB(t *testing.T) {
	if os.Getenv("RIFFLE_TEST_HUGE") == "" {
		t.Skip("it needs 7 GiB: set RIFFLE_TEST_HUGE")
	}
	UnderMPI(t, 2, "huge")
}
