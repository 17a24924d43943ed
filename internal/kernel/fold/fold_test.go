package fold

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// drawGroups returns runs of every size and length, with untouched items between them, and the items that they span.
func drawGroups(random *rand.Rand) (groups [][]uint32, items int) {
	for size := 2; size <= 15; size++ {
		for _, run := range append(random.Perm(20)[:20/(size/3+1)], 1, 1, 40) {
			starts := random.Perm(size)
			for i := range run {
				group := make([]uint32, size)
				for j, start := range starts {
					group[j] = uint32(items + start*(run+1) + i)
				}
				groups = append(groups, group)
			}
			items += size * (run + 1)
		}
	}
	return groups, items
}

// foldGroup is the oracle for number k of each of a group's items.
func foldGroup[T arith.Real](first, rest []T, group []uint32, stride, k int, op arith.Op, mode Mode, sorted bool) {
	members := []*T{&first[int(group[0])*stride+k]}
	for _, index := range group[1:] {
		members = append(members, &rest[int(index)*stride+k])
	}
	read := [...][]*T{All: members, ToFirst: members, Gather: members[1:], Scatter: members[:1]}[mode]
	written := [...][]*T{All: members, ToFirst: members[:1], Gather: members[:1], Scatter: members[1:]}[mode]
	var values []T
	for _, p := range read {
		values = append(values, *p)
	}
	if sorted && op != First {
		slices.Sort(values)
	}
	for _, v := range values[1:] {
		u := values[0]
		values[0] = [...]T{First: u, arith.Sum: u + v, arith.Product: u * v, arith.Min: min(u, v), arith.Max: max(u, v)}[op]
	}
	for _, p := range written {
		*p = values[0]
	}
}

func checkPass[T arith.Real](t *testing.T, stride int, op arith.Op, mode Mode, sorted bool) {
	random := rand.New(rand.NewPCG(uint64(stride), uint64(mode)))
	groups, items := drawGroups(random)
	var b Builder
	for _, group := range groups {
		b.Add(group[0], group[1:])
	}
	g := b.Take()

	input := make([]T, 2*items*stride)
	special := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0}
	for i := range input {
		switch k := random.IntN(400); {
		case T(1)/2 == 0:
			input[i] = T(random.Uint64())
		case k < len(special):
			input[i] = T(special[k])
		case k < 100:
			input[i] = T(math.Copysign(0, -1))
		default:
			input[i] = T(random.NormFloat64())
		}
	}
	arrays := func(both []T) (first, rest []T) {
		if first = both[:items*stride]; mode < Gather {
			return first, first
		}
		return first, both[len(first):]
	}
	want := slices.Clone(input)
	first, rest := arrays(want)
	for _, group := range groups {
		for k := range stride {
			foldGroup(first, rest, group, stride, k, op, mode, sorted)
		}
	}

	for _, level := range isa.Supported() {
		got := slices.Clone(input)
		first, rest := arrays(got)
		g.Run(Pass{level, For[T](op, sorted), mode, stride * mem.Sizeof[T]()}, mem.Bytes(first), mem.Bytes(rest))
		for i := range got {
			x, y := float64(got[i]), float64(want[i])
			if (got[i] != want[i] || math.Signbit(x) != math.Signbit(y)) && (!math.IsNaN(x) || !math.IsNaN(y)) {
				t.Fatalf("%v, %v of %d x %T, mode %d, sorted %v: number %d is %v, want %v", level, op, stride, got[i], mode, sorted, i, got[i], want[i])
			}
		}
	}
}

func TestEveryLevelGivesTheOraclesBits(t *testing.T) {
	checks := []func(*testing.T, int, arith.Op, Mode, bool){
		checkPass[float32], checkPass[float64], checkPass[int32], checkPass[int64], checkPass[int],
		checkPass[uint32], checkPass[uint64], checkPass[uint], checkPass[int16],
	}
	const floats = 2
	for i, check := range checks {
		for op := range arith.Max + 1 {
			for mode := range Scatter + 1 {
				for _, stride := range []int{1, 2, 3, 5} {
					if testing.Short() && (i+int(op)+int(mode)+stride)%8 != 0 {
						continue
					}
					if check(t, stride, op, mode, false); i < floats {
						check(t, stride, op, mode, true)
					}
				}
			}
		}
	}
}

func TestRunRefusesAShortArray(t *testing.T) {
	var b Builder
	b.Add(0, []uint32{8})
	g, array := b.Take(), make([]byte, 64)
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	g.Run(Pass{isa.Best(), For[float64](arith.Sum, false), All, 8}, array, array)
}
