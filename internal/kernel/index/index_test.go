package index

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

var widths = []int{1, 2, 3, 4, 5, 8, 12, 16, 20, 24, 32, 40, 63, 64, 65, 127, 128, 1500}

func randomBytes(random *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(random.Uint32())
	}
	return b
}

// drawPositions returns runs, ascending lists of any density, and shuffled lists with repeats.
func drawPositions(random *rand.Rand) []int {
	start, span, density := random.IntN(70), random.IntN(1500), []float64{1, 0.95, 0.5, 0.25, 0.02}[random.IntN(5)]
	var positions []int
	for p := range span {
		if random.Float64() < density {
			positions = append(positions, start+p)
		}
	}
	if random.IntN(3) == 0 {
		for i := range positions {
			positions[i] = start + random.IntN(span)
		}
	}
	return positions
}

// checkMoves compares a random range's Gather and Scatter with plain loops, guard bytes included.
func checkMoves(t *testing.T, random *rand.Rand, l *List, positions []int) {
	t.Helper()
	const guard = 100
	r := Range{Width: widths[random.IntN(len(widths))], Footprint: random.IntN(2) * mem.LargeFootprint, Hi: len(positions)}
	if random.IntN(2) == 0 {
		r.Lo = random.IntN(r.Hi + 1)
		r.Hi -= random.IntN(r.Hi - r.Lo + 1)
	}
	skew := random.IntN(guard)
	array, packed := randomBytes(random, l.End()*r.Width+guard), randomBytes(random, r.bytes()+guard)
	for _, gather := range []bool{true, false} {
		wantArray, wantPacked := slices.Clone(array), slices.Clone(packed)
		for i, p := range positions[r.Lo:r.Hi] {
			if item, slot := wantArray[skew+p*r.Width:][:r.Width], wantPacked[skew+i*r.Width:][:r.Width]; gather {
				copy(slot, item)
			} else {
				copy(item, slot)
			}
		}
		if gather {
			l.Gather(packed[skew:], array[skew:], r)
		} else {
			l.Scatter(array[skew:], packed[skew:], r)
		}
		if !bytes.Equal(array, wantArray) || !bytes.Equal(packed, wantPacked) {
			t.Fatalf("form %d, %+v, gather %v: wrong bytes", l.form, r, gather)
		}
		packed = randomBytes(random, len(packed))
	}
	var listed []int
	l.Each(0, l.Len(), func(_ int, batch []int) { listed = append(listed, batch...) })
	if !slices.Equal(listed, positions) {
		t.Fatalf("form %d lists %v, want %v", l.form, listed, positions)
	}
}

func trials(n int) int {
	if testing.Short() {
		return n / 5
	}
	return n
}

func eachLevel(t *testing.T, test func(t *testing.T, level isa.Level, random *rand.Rand)) {
	for _, level := range isa.Supported() {
		t.Run(level.String(), func(t *testing.T) { test(t, level, rand.New(rand.NewPCG(1, 2))) })
	}
}

func TestListsMoveLikePlainLoops(t *testing.T) {
	eachLevel(t, func(t *testing.T, level isa.Level, random *rand.Rand) {
		var l List
		for range trials(400) {
			positions := drawPositions(random)
			l.Set(level, positions)
			checkMoves(t, random, &l, positions)
			if l.form == narrow {
				l.form, l.marked, l.wide = wide, false, positions
				checkMoves(t, random, &l, positions)
			}
		}
	})
}

func TestPartitionGroupsByLabel(t *testing.T) {
	eachLevel(t, func(t *testing.T, level isa.Level, random *rand.Rand) {
		lists := make([]List, 12)
		for range trials(100) {
			groups, stay := 1+random.IntN(len(lists)), random.IntN(3)*45
			labels, want := make([]int, random.IntN(1200)), make([][]int, groups)
			for i := range labels {
				if random.IntN(100) >= stay {
					labels[i] = random.IntN(groups)
				}
			}
			if random.IntN(4) == 0 {
				slices.Sort(labels)
			}
			for i, g := range labels {
				want[g] = append(want[g], i)
			}
			Partition(level, lists[:groups], labels)
			for g := range groups {
				checkMoves(t, random, &lists[g], want[g])
			}
		}
	})
}

func TestListsLongerThanOneCall(t *testing.T) {
	eachLevel(t, func(t *testing.T, level isa.Level, random *rand.Rand) {
		array := make([]byte, 8*3*longestCall)
		var positions []int
		var want []byte
		for p := range 3 * longestCall {
			if copy(array[8*p:], fmt.Sprint(p)); random.IntN(2) == 0 {
				positions, want = append(positions, p), append(want, array[8*p:][:8]...)
			}
		}
		var l List
		l.Set(level, positions)
		got := make([]byte, len(want))
		if l.Gather(got, array, Range{Hi: l.Len(), Width: 8}); !bytes.Equal(got, want) {
			t.Error("wrong bytes")
		}
	})
}

func TestCheapestFormIsChosen(t *testing.T) {
	for _, c := range []struct {
		positions []int
		want      form
		marked    bool
	}{
		{[]int{5, 6, 7}, run, false},
		{[]int{1 << 40, 1<<40 + 1}, run, false},
		{[]int{5, 7, 8}, narrow, true},
		{[]int{5, 700}, narrow, false},
		{[]int{7, 6, 5}, narrow, false},
		{[]int{5, 5, 7}, narrow, false},
		{[]int{5, 1 << 32}, wide, false},
	} {
		var l List
		if l.Set(isa.AVX512, c.positions); l.form != c.want || l.marked != c.marked {
			t.Errorf("%v has form %d and marks %v, want %d and %v", c.positions, l.form, l.marked, c.want, c.marked)
		}
	}
}

func TestMarksBeyond32Bits(t *testing.T) {
	want := []int{1<<32 - 1, 1 << 32, 1<<32 + 70}
	l := List{form: unlisted, n: len(want), start: want[0], end: want[2] + 1}
	l.marks.reset(l.start, l.end)
	for _, p := range want {
		l.marks.set(p)
	}
	var got []int
	if l.Each(0, l.Len(), func(_ int, batch []int) { got = append(got, batch...) }); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRaggedMovesLikePlainLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var r Ragged
	for range 200 {
		var l List
		positions := slices.Compact(slices.Sorted(slices.Values(drawPositions(random))))
		l.Set(isa.Level(random.IntN(int(isa.Best())+1)), positions)
		offsets := make([]int, l.End()+1)
		for i := range l.End() {
			offsets[i+1] = offsets[i] + random.IntN(12)
		}
		var values []int
		for _, p := range positions {
			for v := offsets[p]; v < offsets[p+1]; v++ {
				values = append(values, v)
			}
		}
		if r.Set(&l, offsets); r.Len() != len(values) {
			t.Fatalf("Len is %d, want %d", r.Len(), len(values))
		}
		part := Range{Width: widths[random.IntN(8)], Lo: random.IntN(len(values) + 1)}
		part.Hi = part.Lo + random.IntN(len(values)-part.Lo+1)
		array := randomBytes(random, offsets[l.End()]*part.Width)
		var want []byte
		wantBack := make([]byte, len(array))
		for _, v := range values[part.Lo:part.Hi] {
			want = append(want, array[v*part.Width:][:part.Width]...)
			copy(wantBack[v*part.Width:], array[v*part.Width:][:part.Width])
		}
		got, back := make([]byte, len(want)+line), make([]byte, len(array))
		r.Gather(got, array, part)
		r.Scatter(back, got, part)
		if !bytes.Equal(got, append(want, make([]byte, line)...)) || !bytes.Equal(back, wantBack) {
			t.Fatalf("%+v: wrong bytes", part)
		}
	}
}
