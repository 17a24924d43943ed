package blocksparse_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/ranktest"
)

// trial is a product and its result.
type trial struct {
	seed          int
	a, b, c, want *model
	flops         int64
}

const trialAlpha, trialBeta = -2, 0.5

// The bits of a trial's seed.
const (
	transposeA = 1 << iota
	transposeB
	scatter
	retain
	variants
)

func ones(n int) []int { return slices.Repeat([]int{1}, n) }

// newTrial draws block sizes up to size, or makes them all 1 if that is 1.
func newTrial(seed, blocks, size int) trial {
	r := seeded(seed)
	rows, cols, depths := randomSizes(r, blocks, size), randomSizes(r, blocks+2, size), randomSizes(r, blocks+5, size)
	if size == 1 {
		rows, cols, depths = ones(blocks), ones(blocks+2), ones(blocks+5)
	}
	t := trial{seed: seed, a: randomModel(r, rows, depths, 0.4), b: randomModel(r, depths, cols, 0.4), c: randomModel(r, rows, cols, 0.3)}
	t.want, t.flops = t.a.times(t.b, func(i, j, _ int) bool { return seed&retain == 0 || t.c.present[[2]int{i, j}] })
	t.want = t.c.plus(trialBeta, trialAlpha, t.want)
	if seed&transposeA != 0 {
		t.a = t.a.transposed()
	}
	if seed&transposeB != 0 {
		t.b = t.b.transposed()
	}
	return t
}

func (t trial) run(c *riffle.Comm, grid blocksparse.Option, options ...riffle.Option) error {
	r := seeded(t.seed)
	operand := func(m *model) *blocksparse.Matrix {
		if t.seed&scatter != 0 {
			return m.spread(c, m.anywhere(r, c.Size())...)
		}
		return m.spread(c, grid)
	}
	for bit, option := range map[int]riffle.Option{transposeA: blocksparse.TransposeA(), transposeB: blocksparse.TransposeB(), retain: blocksparse.RetainSparsity()} {
		if t.seed&bit != 0 {
			options = append(options, option)
		}
	}
	a, b, product := operand(t.a), operand(t.b), t.c.spread(c, grid)
	if flops := must(blocksparse.Multiply(product, trialAlpha, a, b, trialBeta, options...)); flops != t.flops {
		return fmt.Errorf("seed %d: %d flops, want %d", t.seed, flops, t.flops)
	}
	if err := errors.Join(t.want.matches(product), t.a.matches(a), t.b.matches(b)); err != nil {
		return fmt.Errorf("seed %d: %w", t.seed, err)
	}
	return nil
}

var trials = sync.OnceValue(func() (all []trial) {
	for seed := range variants {
		all = append(all, newTrial(seed, 11, 9))
	}
	all = append(all, newTrial(variants, 4, 75), newTrial(variants+transposeA+transposeB, 4, 75), newTrial(0, 0, 3), newTrial(scatter, 1, 3))
	for _, seed := range []int{0, transposeA + scatter, transposeB, retain} {
		all = append(all, newTrial(seed, 13, 1))
	}
	return all
})

func runTrials(c *riffle.Comm, rows, cols int, options ...riffle.Option) error {
	for _, t := range trials() {
		if err := t.run(c, blocksparse.Procs(rows, cols), options...); err != nil {
			return err
		}
	}
	return nil
}

func TestProductsOnEveryGrid(t *testing.T) {
	for _, grid := range [][2]int{{1, 1}, {2, 2}, {2, 3}, {3, 2}, {1, 5}, {4, 6}} {
		t.Run(fmt.Sprintf("%dx%d", grid[0], grid[1]), func(t *testing.T) {
			ranktest.Each(t, grid[0]*grid[1], func(c *riffle.Comm) error { return runTrials(c, grid[0], grid[1]) })
		})
	}
}

// everyMethod runs a trial with large blocks in each way that they can travel.
func everyMethod(c *riffle.Comm, rows, cols int) error {
	options := []riffle.Option{riffle.Lossless()}
	for _, method := range riffle.Methods() {
		options = append(options, method)
	}
	for _, option := range options {
		if err := trials()[variants].run(c, blocksparse.Procs(rows, cols), option); err != nil {
			return fmt.Errorf("%v: %w", option, err)
		}
	}
	return nil
}

func TestEveryMethodOnSubgroups(t *testing.T) {
	ranktest.Each(t, 9, func(c *riffle.Comm) error {
		sub := must(c.Split(c.Rank()/6, -c.Rank()))
		return everyMethod(sub, 3, sub.Size()/3)
	})
}

func TestCallsThatRunOnceIgnoreTuning(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tuning.json")
	run(t, 2, func(c *riffle.Comm) error {
		m, tunings := banded(c, 10, 3, 2), must(riffle.LoadTunings(c, path))
		options := []riffle.Option{riffle.TuneMethods, riffle.Remember(tunings)}
		must(blocksparse.Multiply(m, 1, m, m, 0, options...))
		check(errors.Join(blocksparse.Transpose(m, m, options...), m.Assemble(nil, options...), m.AssembleEntries(nil, options...)))
		return near("the number of plans timed", float64(tunings.Timed()), 0, 0)
	})
}

func mpiProducts(c *riffle.Comm) error { return errors.Join(runTrials(c, 2, 2), everyMethod(c, 4, 1)) }

func TestProductsUnderMPI(t *testing.T) { ranktest.UnderMPI(t, 4, "products") }

// banded returns the matrix whose blocks are all ones, up to reach from the diagonal.
func banded(c *riffle.Comm, blocks, size, reach int) *blocksparse.Matrix {
	sizes, full := slices.Repeat([]int{size}, blocks), slices.Repeat([]float64{1}, size*size)
	m := must(blocksparse.New(c, sizes, sizes))
	for i := range blocks {
		for j := max(0, i-reach); j <= i+reach; j++ {
			if m.Owns(i, j) {
				check(m.Put(i, j, full))
			}
		}
	}
	return m
}

// These are large enough for many panels, stints and slabs.
func TestBandedSquares(t *testing.T) {
	for _, k := range []struct{ blocks, size, reach int }{{3000, 2, 12}, {2500, 1, 12}, {90, 20, 9}, {2, 370, 0}} {
		run(t, 2, func(c *riffle.Comm) error {
			m := banded(c, k.blocks, k.size, k.reach)
			must(blocksparse.Multiply(m, 1, m, m, 0))
			for i := range k.blocks {
				for j := i - 2*k.reach - 1; j <= i+2*k.reach+1; j++ {
					terms := min(i+k.reach, j+k.reach, k.blocks-1) - max(i-k.reach, j-k.reach, 0) + 1
					block, ok := m.Get(i, j)
					if want := float64(terms * k.size); ok != (terms > 0 && m.Owns(i, j)) || ok && (slices.Min(block) != want || slices.Max(block) != want) {
						return fmt.Errorf("%+v: block (%d, %d) is not %v throughout", k, i, j, want)
					}
				}
			}
			return nil
		})
	}
}

func TestResultMayBeAnOperand(t *testing.T) {
	sizes := randomSizes(seeded(1), 9, 6)
	x, y := randomModel(seeded(2), sizes, sizes, 0.4), randomModel(seeded(3), sizes, sizes, 0.4)
	xy, _ := x.times(y, nil)
	ranktest.Each(t, 6, func(c *riffle.Comm) error {
		a, b := x.spread(c), y.spread(c)
		must(blocksparse.Multiply(a, 1, a, b, 3))
		must(blocksparse.Multiply(b, 1, x.spread(c), b, 0))
		return errors.Join(x.plus(3, 1, xy).matches(a), y.plus(0, 1, xy).matches(b))
	})
}

// single returns a 1 x 1 matrix.
func single(c *riffle.Comm, value float64) *blocksparse.Matrix {
	m := must(blocksparse.New(c, []int{1}, []int{1}, blocksparse.Procs(2, 0)))
	if m.Owns(0, 0) {
		check(m.Put(0, 0, []float64{value}))
	}
	return m
}

func TestOneBlock(t *testing.T) {
	ranktest.Each(t, 6, func(c *riffle.Comm) error {
		for _, k := range []struct{ a, b, old, eps, want float64 }{
			{2, 3, math.NaN(), 0, 6},
			{1e-24, 1e18, 0, 1e-10, 1e-6},
			{1e-200, 1e200, 0, 1e-10, 1},
			{1e-6, 1e-6, 0, 1e-10, 0},
		} {
			product := single(c, k.old)
			must(blocksparse.Multiply(product, 1, single(c, k.a), single(c, k.b), 0, blocksparse.Filter(k.eps)))
			check(near(fmt.Sprintf("%+v", k), must(product.Trace()), k.want, 1e-15))
		}
		return nil
	})
}

func TestSumIndexWhoseHashWouldOverflow(t *testing.T) {
	if testing.Short() {
		t.Skip("it has millions of block columns")
	}
	const k = 2103315
	depths := slices.Repeat([]int{1}, k+1)
	run(t, 6, func(c *riffle.Comm) error {
		a := must(blocksparse.New(c, []int{1}, depths, blocksparse.Procs(2, 3)))
		check(a.Assemble([]blocksparse.Block{{Col: k, Values: []float64{0.5}}}))
		product := single(c, 0)
		must(blocksparse.Multiply(product, 1, a, a, 0, blocksparse.TransposeB()))
		return near("the product", must(product.Trace()), 9, 0)
	})
}

// The columns lie far apart, so that every level of a dense row's marks has several words.
func TestScalarRowWithDistantColumns(t *testing.T) {
	cols := []int{0, 63, 64, 4095, 4096, 1<<18 - 1, 1 << 18, 1<<18 + 4097}
	run(t, 1, func(c *riffle.Comm) error {
		a, b := must(blocksparse.New(c, ones(1), ones(2))), must(blocksparse.New(c, ones(2), ones(slices.Max(cols)+1)))
		check(errors.Join(a.Put(0, 0, []float64{1}), a.Put(0, 1, []float64{2})))
		var want []blocksparse.Entry
		for n, col := range cols {
			check(b.Put(n%2, col, []float64{3}))
			want = append(want, blocksparse.Entry{Col: col, Value: float64(3 + 3*(n%2))})
		}
		product := must(blocksparse.New(c, ones(1), b.ColSizes()))
		must(blocksparse.Multiply(product, 1, a, b, 0))
		return ranktest.Equal("the row", slices.Collect(product.Entries()), want)
	})
}

// fading returns a model whose blocks' norms span many orders of magnitude.
func fading(seed int, sizes []int) *model {
	r := seeded(seed)
	m := randomModel(r, sizes, sizes, 0.7)
	m.eachBlock(func(i, j int) {
		scale := math.Ldexp(1, -r.IntN(16))
		m.eachValue(i, j, func(x *float64) { *x *= scale })
	})
	return m
}

func TestFilter(t *testing.T) {
	checkFilter(t, randomSizes(seeded(1), 16, 4))
	checkFilter(t, ones(16))
}

func checkFilter(t *testing.T, sizes []int) {
	const alpha, eps = -0.25, 0.03
	a, b := fading(2, sizes), fading(3, sizes)
	rowBlocks := make([]float64, len(sizes))
	for at := range a.present {
		rowBlocks[at[0]]++
	}
	exact, allFlops := a.times(b, nil)
	want, wantFlops := a.times(b, func(i, j, k int) bool { return -alpha*a.norm(i, k)*b.norm(k, j) >= eps/rowBlocks[i] })
	want, made := want.plus(alpha, 0, want), len(want.present)
	want.eachBlock(func(i, j int) {
		if want.norm(i, j) < eps {
			delete(want.present, [2]int{i, j})
			want.eachValue(i, j, func(x *float64) { *x = 0 })
		}
	})
	if wantFlops == allFlops || len(want.present) == made {
		t.Fatal("the filter has nothing to do")
	}
	loss := want.plus(1, -alpha, exact)
	loss.eachBlock(func(i, j int) {
		if loss.norm(i, j) > 2*eps {
			t.Errorf("block (%d, %d) is %g from exact, want at most %g", i, j, loss.norm(i, j), 2*eps)
		}
	})
	ranktest.Each(t, 6, func(c *riffle.Comm) error {
		left, right := a.transposed().spread(c), b.spread(c)
		product := must(left.Like())
		flops := must(blocksparse.Multiply(product, alpha, left, right, 0, blocksparse.TransposeA(), blocksparse.Filter(eps)))
		check(errors.Join(near("flops", float64(flops), float64(wantFlops), 0), want.matches(product)))
		must(blocksparse.Multiply(product, alpha, left, right, 0, blocksparse.Filter(1e9), blocksparse.RetainSparsity()))
		return want.plus(0, 0, want).matches(product)
	})
}

func TestSameBitsOnEveryTopology(t *testing.T) {
	m := fading(1, randomSizes(seeded(1), 20, 12))
	var sums []float64
	ranktest.Each(t, 6, func(c *riffle.Comm) error {
		a := m.spread(c)
		a.Scale(math.Pi)
		must(blocksparse.Multiply(a, 1, a, a, 1))
		if sum := must(a.Checksum()); c.Rank() == 0 {
			sums = append(sums, sum)
		}
		return nil
	})
	if len(slices.Compact(slices.Clone(sums))) != 1 {
		t.Errorf("the checksums differ: %v", sums)
	}
}

func TestLargeMultiplyLeavesSmallOnesNoSlower(t *testing.T) {
	run(t, 1, func(c *riffle.Comm) error {
		fastest := func(m *blocksparse.Matrix, repeats int) time.Duration {
			best, product := time.Duration(math.MaxInt64), must(m.Like())
			for range repeats {
				product.Clear()
				start := time.Now()
				must(blocksparse.Multiply(product, 1, m, m, 0))
				best = min(best, time.Since(start))
			}
			return best
		}
		small := banded(c, 20, 4, 2)
		before := fastest(small, 10)
		fastest(banded(c, 20000, 3, 2), 1)
		runtime.GC() // a collection in progress would outlast all the repeats
		if after := fastest(small, 10); after > 3*before+100*time.Microsecond {
			return fmt.Errorf("a small multiply took %v before and %v after", before, after)
		}
		return nil
	})
}
