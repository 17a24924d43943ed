package transpose

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/race"
	"github.com/riffle-go/riffle/internal/mem"
)

// footprints choose a staging buffer, a cached destination and a streamed one.
var footprints = []int{0, mem.LargeFootprint - 1, mem.LargeFootprint}

// thinning says how many times fewer cases to run: the race detector slows the oracle twentyfold.
func thinning() int {
	if race.Enabled {
		return 11
	}
	return 1
}

// naive is the oracle.
func naive(dst, src []byte, width int, axes []Axis) {
	if len(axes) == 0 {
		copy(dst[:width], src[:width])
		return
	}
	for i := range axes[0].Len {
		naive(dst[i*axes[0].Dst:], src[i*axes[0].Src:], width, axes[1:])
	}
}

// extents returns the bytes from the first item to the end of the last, on each side.
func extents(width int, axes []Axis) (dst, src int) {
	dst, src = width, width
	for _, x := range axes {
		dst += max(x.Len-1, 0) * x.Dst
		src += max(x.Len-1, 0) * x.Src
	}
	return dst, src
}

// A checker compares plans with the oracle.
type checker struct {
	*testing.T
	rng            *rand.Rand
	src            []byte // lies between protected pages
	dst, want, old []byte
}

const (
	maxExtent = 4 << 20
	guard     = 4 * line
)

func newChecker(t *testing.T) *checker {
	const size = maxExtent + 3*guard
	c := &checker{
		T: t, rng: rand.New(rand.NewPCG(1, 2)), src: fenced(t, maxExtent),
		dst: make([]byte, size), want: make([]byte, size), old: make([]byte, size),
	}
	noise := rand.NewChaCha8([32]byte{})
	_, _ = noise.Read(c.src)
	_, _ = noise.Read(c.old)
	return c
}

// check runs the box at every level and footprint, to a destination that is shift bytes off a line.
// Every byte around and between the destination's items must keep its value.
func (c *checker) check(width int, axes []Axis, shift int) {
	c.Helper()
	dstLen, srcLen := extents(width, axes)
	src := c.src[:srcLen]
	if c.rng.IntN(4) > 0 {
		src = c.src[len(c.src)-srcLen:]
	}
	at := guard + shift
	dst, want := c.dst[:at+dstLen+guard], c.want[:at+dstLen+guard]
	copy(want, c.old)
	naive(want[at:], src, width, axes)
	for _, level := range isa.Supported() {
		for _, footprint := range footprints {
			copy(dst, c.old)
			tiles := Tiles(c.rng.IntN(2) * c.rng.IntN(4))
			New(width, axes, Options{level, footprint, tiles}).run(unsafe.Pointer(&dst[at]), unsafe.Pointer(&src[0]))
			if !bytes.Equal(dst, want) {
				c.Fatalf("width %d, axes %v, shift %d, %v, footprint %d, tiles %d: wrong bytes", width, axes, shift, level, footprint, tiles)
			}
		}
	}
}

// strides lays the lengths out in a random order, with random gaps.
func (c *checker) strides(width int, lens []int) []int {
	strides, step := make([]int, len(lens)), width
	if c.rng.IntN(12) == 0 {
		step += c.rng.IntN(2 * width)
	}
	for _, i := range c.rng.Perm(len(lens)) {
		strides[i] = step
		step *= max(lens[i], 1)
		switch c.rng.IntN(8) {
		case 0:
			step += width * c.rng.IntN(5)
		case 1:
			step += c.rng.IntN(9)
		case 2:
			step += -step & (line - 1)
		case 3:
			step += -step & (aliasStride - 1)
		}
	}
	return strides
}

func TestRandomBoxes(t *testing.T) {
	c := newChecker(t)
	widths := []int{4, 8, 16, 4, 8, 16, 4, 8, 16, 1, 2, 1, 2, 3, 5, 7, 12, 24, 32, 33, 64, 100, 128, 255, 256, 5000}
	for range 4000 / thinning() {
		width := widths[c.rng.IntN(len(widths))]
		lens, room := make([]int, c.rng.IntN(7)), 100_000/width
		for i := range lens {
			limit := []int{3, 18, 70, 300, 5000}[c.rng.IntN(5)]
			lens[i] = 1 + c.rng.IntN(min(limit, room))
			room /= lens[i]
			if c.rng.IntN(100) == 0 {
				lens[i] = 0
			}
		}
		dst, src := c.strides(width, lens), c.strides(width, lens)
		axes := make([]Axis, len(lens))
		for i := range axes {
			axes[i] = Axis{lens[i], dst[i], src[i]}
		}
		if d, s := extents(width, axes); max(d, s) <= maxExtent {
			c.check(width, axes, []int{0, width * c.rng.IntN(16) % line, c.rng.IntN(line)}[c.rng.IntN(3)])
		}
	}
}

func TestEveryEdgeAndPhase(t *testing.T) {
	c := newChecker(t)
	for _, width := range []int{1, 2, 3, 4, 8, 12, 16} {
		for na := 1; na*width <= 1200; na += thinning() + 3/width*c.rng.IntN(1+na/16) {
			nb, row := 1+c.rng.IntN(max(40, 140/width)), na*width
			for _, stride := range []int{row, row + width, (row + line - 1) &^ (line - 1)} {
				for _, shift := range []int{0, width * c.rng.IntN(line/width), c.rng.IntN(line)} {
					c.check(width, []Axis{{na, width, nb * width}, {nb, stride, width}}, shift)
				}
			}
		}
	}
}

func TestPlanesOfManyBands(t *testing.T) {
	c := newChecker(t)
	for _, width := range []int{1, 2, 4, 8, 12, 16} {
		for _, over := range []int{0, 1, 21} {
			na, nb := 128+over, 3*bandBytes/width+over
			c.check(width, []Axis{{na, width, nb * width}, {nb, na * width, width}}, over)
		}
	}
}

func TestThinDensePlanes(t *testing.T) {
	c := newChecker(t)
	for _, width := range []int{1, 2, 3, 4, 8} {
		for k := 2; k <= 9; k++ {
			for _, n := range []int{7, 31, 32, 33, 100, 20011 / thinning()} {
				row := (n + c.rng.IntN(3)) * width
				c.check(width, []Axis{{k, width, row}, {n, k * width, width}}, c.rng.IntN(line))
				c.check(width, []Axis{{k, row, width}, {n, width, k * width}}, c.rng.IntN(line))
			}
		}
	}
}

func TestZeroSourceStrideRepeatsItems(t *testing.T) {
	c := newChecker(t)
	c.check(8, []Axis{{40, 8, 0}, {50, 320, 8}}, 0)
	c.check(8, []Axis{{40, 8, 8}, {50, 320, 0}}, 0)
	c.check(8, []Axis{{40, 8, 0}, {50, 320, 0}}, 0)
}

func TestSimplifyMergesAndWidens(t *testing.T) {
	axes := []Axis{{5, 48, 16 * 28}, {1, 0, 0}, {4, 7 * 240, 7 * 16}, {2, 8, 8}, {7, 240, 16}}
	width, got := simplify(8, axes, nil)
	if want := []Axis{{5, 48, 16 * 28}, {28, 240, 16}}; width != 16 || !slices.Equal(got, want) {
		t.Errorf("got width %d and %v, want 16 and %v", width, got, want)
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	dst, src := make([]byte, 1<<20), make([]byte, 1<<20)
	for _, level := range isa.Supported() {
		for _, footprint := range footprints {
			for _, width := range []int{1, 3, 8, 300} {
				p := New(width, []Axis{{51, width, 37 * width}, {37, 51 * width, width}}, Options{Level: level, Footprint: footprint})
				if n := testing.AllocsPerRun(3, func() { p.run(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0])) }); n != 0 {
					t.Errorf("%v, footprint %d, width %d: %v allocations", level, footprint, width, n)
				}
			}
		}
	}
}

func Example() {
	src := [2][3]int32{{1, 2, 3}, {4, 5, 6}}
	var dst [3][2]int32
	p := New(4, []Axis{{Len: 2, Dst: 4, Src: 12}, {Len: 3, Dst: 8, Src: 4}}, Options{Level: isa.Best()})
	p.run(unsafe.Pointer(&dst), unsafe.Pointer(&src))
	fmt.Println(dst)
	// Output: [[1 4] [2 5] [3 6]]
}
