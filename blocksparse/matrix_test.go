package blocksparse_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

// The two cut 24 elements differently.
var tall, wide = []int{3, 0, 5, 1, 7, 2, 6}, []int{4, 4, 0, 0, 9, 1, 1, 5}

func TestLocalEdits(t *testing.T) {
	x := randomModel(seeded(1), tall, wide, 0.5)
	run(t, 6, func(c *riffle.Comm) error {
		m := x.spread(c)
		for b := range x.spread(c).Blocks() {
			check(m.Put(b.Row, b.Col, b.Values))
			check(m.Accumulate(b.Row, b.Col, b.Values))
		}
		m.Scale(-3)
		check(x.plus(-6, 0, x).matches(m))
		m.Zero()
		check(x.plus(0, 0, x).matches(m))
		m.Clear()
		check(newModel(tall, wide).matches(m))
		for at := range x.present {
			if m.Owns(at[0], at[1]) {
				must(m.Reserve(at[0], at[1]))
			}
		}
		return x.plus(0, 0, x).matches(m)
	})
}

func TestFilterKeepsTheRestIntact(t *testing.T) {
	x := fading(1, tall)
	run(t, 2, func(c *riffle.Comm) error {
		m, want := x.spread(c), x.plus(1, 0, x)
		for _, eps := range []float64{0, 0.001, 1, 1e9} {
			for at := range want.present {
				if want.norm(at[0], at[1]) < eps {
					delete(want.present, at)
				}
			}
			m.Filter(eps)
			check(want.matches(m))
		}
		return nil
	})
}

func TestAssembleFromAnyRank(t *testing.T) {
	x := randomModel(seeded(1), tall, wide, 0.5)
	ranktest.Each(t, 4, func(c *riffle.Comm) error {
		// Each rank gives one copy of the blocks that it would own elsewhere, and all give another.
		elsewhere, m := x.spread(c, x.anywhere(seeded(2), 4)...), must(blocksparse.New(c, tall, wide))
		blocks := slices.Collect(elsewhere.Blocks())
		for at := range x.present {
			blocks = append(blocks, blocksparse.Block{Row: at[0], Col: at[1], Values: x.block(at[0], at[1])})
		}
		check(m.Assemble(blocks))
		check(x.plus(5, 0, x).matches(m))
		entries := slices.Collect(elsewhere.Entries())
		check(m.AssembleEntries(append(entries, entries...)))
		return x.plus(7, 0, x).matches(m)
	})
}

func TestAssembleFromTheMatrixItself(t *testing.T) {
	ones := slices.Repeat([]int{1}, 6)
	x := randomModel(seeded(1), ones, ones, 0.8)
	for _, ranks := range []int{1, 4} {
		run(t, ranks, func(c *riffle.Comm) error {
			m := x.spread(c)
			var mirrored []blocksparse.Block
			for b := range m.Blocks() {
				mirrored = append(mirrored, blocksparse.Block{Row: b.Col, Col: b.Row, Values: b.Values})
			}
			check(m.Assemble(mirrored))
			return x.plus(1, 1, x.transposed()).matches(m)
		})
	}
}

func TestCopyAddTransposeAndDotAcrossDistributions(t *testing.T) {
	x, y, square := randomModel(seeded(1), tall, wide, 0.5), randomModel(seeded(2), tall, wide, 0.5), fading(3, tall)
	dot := 0.0
	for r, row := range x.values {
		for c, value := range row {
			dot += value * y.values[r][c]
		}
	}
	ranktest.Each(t, 6, func(c *riffle.Comm) error {
		r := seeded(3)
		a, b, turned, s := x.spread(c, x.anywhere(r, 6)...), y.spread(c, y.anywhere(r, 6)...), y.transposed().spread(c), square.spread(c)
		check(near("the dot product", must(blocksparse.Dot(a, b)), dot, 0))
		check(blocksparse.Transpose(turned, a))
		check(blocksparse.Transpose(s, s))
		check(blocksparse.Add(a, -2, b))
		check(blocksparse.Add(a, 1, a))
		check(x.plus(2, -4, y).matches(a))
		check(blocksparse.Copy(a, b))
		check(blocksparse.Copy(a, a))
		return errors.Join(y.matches(a), y.matches(b), x.transposed().matches(turned), square.transposed().matches(s))
	})
}

func TestMeasures(t *testing.T) {
	x := randomModel(seeded(1), tall, wide, 0.5)
	trace, squares, most, lo, hi, elements := 0.0, 0.0, 0.0, math.Inf(1), math.Inf(-1), 0
	for r, row := range x.values {
		radius := -math.Abs(row[r])
		for _, value := range row {
			radius, squares, most = radius+math.Abs(value), squares+value*value, max(most, math.Abs(value))
		}
		trace, lo, hi = trace+row[r], min(lo, row[r]-radius), max(hi, row[r]+radius)
	}
	for at := range x.present {
		elements += tall[at[0]] * wide[at[1]]
	}
	run(t, 6, func(c *riffle.Comm) error {
		m := x.spread(c)
		_, count, err := m.Count()
		check(errors.Join(err, near("the elements", float64(count), float64(elements), 0), near("the trace", must(m.Trace()), trace, 0),
			near("the checksum", must(m.Checksum()), squares, 0), near("the largest", must(m.MaxNorm()), most, 0)))
		for _, scale := range []float64{1, 0x1p-700, 0x1p700} {
			scaled := x.spread(c)
			scaled.Scale(scale)
			check(near("the norm", must(scaled.Norm()), scale*math.Sqrt(squares), 1e-14))
		}
		check(m.AddDiagonal(10))
		gotLo, gotHi, err := m.Gershgorin()
		return errors.Join(err, near("the shifted trace", must(m.Trace()), trace+240, 0), near("lo", gotLo, lo+10, 0), near("hi", gotHi, hi+10, 0))
	})
}

func TestGershgorinRefusesMoreRowsThanFit(t *testing.T) {
	largest := int(math.Sqrt(float64(mem.Total()/8))) - 1 // of the blocks that fit
	sizes := slices.Repeat([]int{largest}, largest)
	run(t, 2, func(c *riffle.Comm) error {
		if _, _, err := must(blocksparse.New(c, sizes, sizes)).Gershgorin(); err == nil || !strings.Contains(err.Error(), "does not fit") {
			return fmt.Errorf("the error is %q", fmt.Sprint(err))
		}
		return c.Barrier()
	})
}

func TestDefaultDistributionEvensOutAlternatingSizes(t *testing.T) {
	sizes := slices.Repeat([]int{1, 20}, 50)
	run(t, 2, func(c *riffle.Comm) error {
		m, rows := must(blocksparse.New(c, sizes, []int{1})), 0
		for i, size := range sizes {
			if m.Owns(i, 0) {
				rows += size
			}
		}
		return near("this rank's rows", float64(rows), 525, 0.05)
	})
}

func errOf[T any](_ T, err error) error { return err }

func TestBadArgumentsFailEverywhereAndChangeNothing(t *testing.T) {
	x := randomModel(seeded(1), tall, wide, 0.5)
	run(t, 4, func(c *riffle.Comm) error {
		m, turned, thin := x.spread(c), x.transposed().spread(c), must(blocksparse.New(c, tall, []int{1}))
		square, resized := must(blocksparse.New(c, wide, wide)), must(blocksparse.New(c, tall, slices.Repeat([]int{4}, 8)))
		foreign := must(blocksparse.New(must(c.Split(0, 0)), wide, wide))
		onTwo := func(odd, usual int) int {
			if c.Rank() == 2 {
				return odd
			}
			return usual
		}
		for _, k := range []struct {
			err  error
			want string
		}{
			{errOf(blocksparse.New(c, []int{1, onTwo(-1, 1)}, nil)), "blocksparse.New: rank 2: rowSizes[1] is -1, want 0 to"},
			{errOf(blocksparse.New(c, []int{onTwo(2, 1)}, nil)), "rank 2: ranks disagree"},
			{errOf(blocksparse.New(c, nil, nil, nil)), "an option is nil"},
			{errOf(blocksparse.New(c, nil, nil, blocksparse.Procs(0, 3))), "the process grid is 1 x 3, want a product of 4 ranks"},
			{errOf(blocksparse.New(c, nil, nil, blocksparse.Procs(3, 2))), "the process grid is 3 x 2, want a product of 4 ranks"},
			{errOf(blocksparse.New(c, nil, []int{1}, blocksparse.Owners(nil, []int{2}))), "colOwners[0] is 2, want 0 to 1"},
			{errOf(blocksparse.New(c, tall, nil, blocksparse.Owners([]int{0}, nil))), "rowOwners has length 1, want 7"},
			{errOf(blocksparse.New(c, []int{1e9}, []int{1e9})), "does not fit"},
			{errOf(blocksparse.Multiply(m, 1, m, m, 0)), "A's columns have 8 blocks, but B's rows have 7"},
			{errOf(blocksparse.Multiply(m, 1, resized, square, 0)), "block 2 of A's columns has size 4, but that of B's rows has size 0"},
			{errOf(blocksparse.Multiply(m, 1, m, turned, 0)), "B's columns have 7 blocks, but C's columns have 8"},
			{errOf(blocksparse.Multiply(m, 1, m, foreign, 0)), "different communicators"},
			{errOf(blocksparse.Multiply(m, 1, nil, square, 0)), "a matrix is nil"},
			{errOf(blocksparse.Multiply(m, float64(onTwo(2, 1)), m, square, 0)), "blocksparse.Multiply: rank 2: ranks disagree"},
			{errOf(blocksparse.Multiply(m, 1, m, square, 0, blocksparse.Filter(math.NaN()))), "eps is NaN, want 0 or more"},
			{errOf(blocksparse.Multiply(m, 1, m, square, 0, route.DestIDs(nil))), "belongs to another package"},
			{errOf(blocksparse.Multiply(m, 1, m, square, 0, riffle.MantissaBits(9))), "blocks must arrive exactly"},
			{blocksparse.Copy(m, m, riffle.MantissaBits(9)), "blocks must arrive exactly"},
			{blocksparse.Copy(m, turned), "the first matrix's rows have 7 blocks, but the second matrix's rows have 8"},
			{blocksparse.Transpose(m, m), "the second matrix's columns have 8"},
			{m.Assemble([]blocksparse.Block{{Values: make([]float64, onTwo(3, 12))}}), "rank 2: blocks[0]: block (0, 0) has 3 values, want 3 x 4"},
			{m.AssembleEntries([]blocksparse.Entry{{}, {Row: onTwo(24, 0)}}), "rank 2: entries[1]: element (24, 0) is outside the 24 x 24"},
			{errOf(thin.Trace()), "24 x 1 elements, want a square"},
			{thin.AddDiagonal(1), "want a square"},
			{m.Put(7, 0, nil), "block (7, 0) is outside the 7 x 8 blocks"},
			{errOf(m.Reserve(1-c.Rank()/2, 0)), "belongs to rank"},
		} {
			if k.err == nil || !strings.Contains(k.err.Error(), k.want) {
				return fmt.Errorf("the error is %q, want %q", fmt.Sprint(k.err), k.want)
			}
		}
		return x.matches(m)
	})
}

func TestRankThatLeavesFailsTheMultiply(t *testing.T) {
	gone := errors.New("gone")
	for _, topology := range ranktest.Topologies {
		err := topology.Run(t.Context(), 4, func(c *riffle.Comm) error {
			m := banded(c, 40, 8, 3)
			for n := 0; n < 3 || c.Rank() != 1; n++ {
				if _, err := blocksparse.Multiply(m, 1, m, m, 0, blocksparse.RetainSparsity()); err != nil {
					return err
				}
			}
			return gone
		})
		if !errors.Is(err, gone) {
			t.Errorf("%v: the error is %v, want %v", topology, err, gone)
		}
	}
}
