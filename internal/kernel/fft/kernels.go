package fft

import (
	"bytes"
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
)

// A butterflyKernel does count butterflies of its radix. Each reads the rows at src plus its entries of from, multiplies
// them by as many complex weights as the flags say, and writes their DFT to the rows at dst plus its entries of to.
// Rows are width bytes. It also prefetches the rows at ahead plus (radix+1)/2 entries of next. All three tables are from [withStrides].
type butterflyKernel func(dst, src *byte, to, from *int, weights *byte, count, width int, ahead uintptr, next *int, flags int)

// The flags of a step.
const (
	streaming     = 1 << iota
	weighted      // there are weights
	firstWeighted // and some butterfly's first is not 1
	claiming      // what it prefetches is to be written, so other cores are to give up their copies
)

// withStrides appends offsets to a table, with a word before each n of them: their stride, or 0 if they have none.
// Rows that are evenly spaced then cost a kernel two loads, however many they are.
func withStrides(table, offsets []int, n int) []int {
	for group := range slices.Chunk(offsets, n) {
		stride := group[min(1, n-1)] - group[0]
		for i, offset := range group {
			if offset != group[0]+i*stride {
				stride = 0
			}
		}
		table = append(append(table, stride), group...)
	}
	return table
}

// An oddKernel is a butterflyKernel for any odd radix, which never streams and whose tables have no strides. circle is from [oddCircle], and room holds radix vectors.
type oddKernel func(dst, src *byte, to, from *int, weights *byte, count, width int, ahead uintptr, next *int, flags int, radix int, circle, room *byte)

// A mixKernel makes count rows from two each, and prefetches as many. Each row read has two pairs of weights: one multiplies
// its real and imaginary parts, and one those parts swapped. The vectors of a row are dstStep or srcStep bytes apart.
type mixKernel func(dst, src *byte, to, from *int, weights *byte, count, width int, ahead uintptr, next *int, flags int, dstStep, srcStep int)

// A turnKernel transposes between strips vectors of a tile's rows, which are pitch bytes apart, and the contiguous
// lines at data plus the entries of lines. A line has at least a vector of points.
type turnKernel func(tile, data *byte, lines *int, strips, points, pitch int, stream bool)

// A shortKernel is a turnKernel for lines of under a vector, whose bytes [firstBytes] gives. It touches a vector's worth of the tile's rows.
type shortKernel func(tile, data *byte, lines *int, strips, pitch int, mask *byte)

// turner is one direction's kernels for one size of item.
type turner struct {
	long  turnKernel
	short shortKernel
}

// A rowsKernel copies some rows of a vector each, under masks from [firstBytes]. What the source's leaves out is zero.
type rowsKernel func(dst, src *byte, rows, dstStep, srcStep int, dstMask, srcMask *byte)

// A productKernel multiplies the complex numbers in one or more vectors.
type productKernel func(dst, x, y *byte, bytes int)

var masks = append(bytes.Repeat([]byte{0xff}, cacheLine), make([]byte, cacheLine)...)

// firstBytes returns the mask of a vector's first n bytes, or of all or none if n is out of range.
func firstBytes(n int) *byte { return &masks[cacheLine-min(max(n, 0), cacheLine)] }

// kernels are those of one instruction set and precision.
type kernels struct {
	vector      int // bytes
	butterflies map[int]butterflyKernel
	odd         oddKernel
	mix         mixKernel
	product     productKernel
	// The rest are nil without assembly.
	gather, scatter map[int]turner // by the item's bytes
	copyRows        rowsKernel
}

func kernelsFor(level isa.Level, float int) kernels {
	switch {
	case level > isa.Portable:
		return assembled(level, float)
	case float == 4:
		return portable[float32]()
	default:
		return portable[float64]()
	}
}

// outputPairs is how many pairs of outputs an oddKernel sums at once.
const outputPairs = 4

// oddCircle returns the cosine and sine for each pair of inputs and pair of outputs, in the order that an oddKernel reads them.
func oddCircle(radix int) (circle []complex128) {
	for k := 1; 2*k < radix; k += outputPairs {
		for j := 1; 2*j < radix; j++ {
			for i := range outputPairs {
				circle = append(circle, conj(root(j*(k+i), radix)))
			}
		}
	}
	return circle
}
