package fft

import (
	"math"
	"unsafe"

	"github.com/riffle-go/riffle/internal/mem"
)

// lineDFT plans the transform of a complex line that lies in one run.
func lineDFT[F float](n int, inverse bool, scale float64, o Options) func(dst, src []number[F], t *Tile) {
	rows := int(math.Sqrt(float64(n)))
	for n%rows != 0 {
		rows--
	}
	if cols := n / rows; rows >= leastFold && cols <= max(foldPoints, leastFold*leastFold*rows) {
		return newFold[F](rows, cols, inverse, scale, o).run
	}
	return newConvolution[F](n, inverse, scale, o).run
}

// fold takes a line as a row-major matrix. It transforms the columns, which it writes as rows and multiplies by
// twiddles while they are in cache. The transform of the new columns is then the line's, in order.
type fold[F float] struct {
	kernels
	rows, cols    int
	chunk, pitch  int // columns at a time, and numbers from row to row in between
	first, second Pass
	// The twiddles of a column are the product of those of its place in the chunk, and those of the chunk's first.
	fine, coarse []number[F]
	in, out      Sheet
}

func newFold[F float](rows, cols int, inverse bool, scale float64, o Options) *fold[F] {
	item := mem.Sizeof[number[F]]()
	f := &fold[F]{kernels: kernelsFor(o.Level, o.Float), rows: rows, cols: cols, pitch: (ceilDiv(rows*item, cacheLine) | 1) * cacheLine / item}
	chunks := max(1, cols/max(foldLines, foldPoints/rows))
	f.chunk = min(cols, mem.RoundUp(ceilDiv(cols, chunks), cacheLine/item))
	pass := func(points, lines int, scale float64) Pass {
		return newTiled(Line{Points: points, Modes: points, Inverse: inverse, Scale: scale}, Options{Level: o.Level, Float: o.Float, Lines: lines})
	}
	f.first, f.second = pass(rows, f.chunk, 1), pass(cols, rows, scale)
	twiddles := func(table []number[F], col int) []number[F] {
		for k := range f.pitch {
			table = append(table, narrow[F](root(k*col, rows*cols), inverse))
		}
		return table
	}
	for col := range f.chunk {
		f.fine = twiddles(f.fine, col)
	}
	for col := f.chunk; col < cols; col += f.chunk {
		f.coarse = twiddles(f.coarse, min(col, cols-f.chunk))
	}
	f.in.Pieces, f.out.Pieces = make([]Piece, 1), make([]Piece, 1)
	return f
}

func (f *fold[F]) run(dst, src []number[F], t *Tile) {
	item, middle := mem.Sizeof[number[F]](), lineBuffer[F](t, folding, f.cols*f.pitch)
	f.in.Prefetch, f.in.Next, f.in.Room, f.out.Stream = true, f.chunk*item, 0, false
	for n := range ceilDiv(f.cols, f.chunk) {
		col := min(n*f.chunk, f.cols-f.chunk) // the last chunk moves back to fit
		written := middle[col*f.pitch:][:f.chunk*f.pitch]
		f.in.Pieces[0] = Piece{mem.Bytes(src[col:]), f.rows, f.cols * item, item}
		f.out.Pieces[0] = Piece{mem.Bytes(written), f.rows, item, f.pitch * item}
		f.first.Run(&f.out, &f.in, t)
		for at := 0; at < len(written); at += f.pitch {
			row := written[at:][:f.rows]
			if multiply(&f.kernels, row, row, f.fine[at:]); n > 0 {
				multiply(&f.kernels, row, row, f.coarse[(n-1)*f.pitch:])
			}
		}
	}
	f.in.Pieces[0] = Piece{mem.Bytes(middle), f.cols, f.pitch * item, item}
	f.out.Pieces[0] = Piece{mem.Bytes(dst), f.cols, f.rows * item, item}
	f.in.Next, f.in.Room, f.out.Stream = 0, f.pitch, len(dst)*item >= mem.LargeFootprint/2
	f.second.Run(&f.out, &f.in, t)
	f.Fence()
	f.in.Pieces[0].Data, f.out.Pieces[0].Data = nil, nil
}

// multiply fills dst with products.
func multiply[F float](k *kernels, dst, x, y []number[F]) {
	item := mem.Sizeof[number[F]]()
	x, y = x[:len(dst)], y[:len(dst)]
	bytes := len(dst) * item &^ (k.vector - 1)
	if bytes > 0 {
		k.product((*byte)(unsafe.Pointer(&dst[0])), (*byte)(unsafe.Pointer(&x[0])), (*byte)(unsafe.Pointer(&y[0])), bytes)
	}
	for i := bytes / item; i < len(dst); i++ {
		dst[i] = x[i].times(y[i])
	}
}

// convolution is [program.bluestein] for a line in one run.
type convolution[F float] struct {
	kernels
	chirp, filter []number[F]
	there, back   func(dst, src []number[F], t *Tile)
}

func newConvolution[F float](n int, inverse bool, scale float64, o Options) *convolution[F] {
	chirp, filter := chirpAndFilter(n, o.Level)
	narrowed := func(weights []complex128) []number[F] {
		table := mem.Make[number[F]](len(weights))
		for i, w := range weights {
			table[i] = narrow[F](w, inverse)
		}
		return table
	}
	return &convolution[F]{
		kernelsFor(o.Level, o.Float), narrowed(chirp), narrowed(filter),
		lineDFT[F](len(filter), false, 1, o), lineDFT[F](len(filter), true, scale, o),
	}
}

func (c *convolution[F]) run(dst, src []number[F], t *Tile) {
	line := lineBuffer[F](t, convolving, len(c.filter))
	multiply(&c.kernels, line[:len(src)], src, c.chirp)
	clear(line[len(src):])
	c.there(line, line, t) // a fold is done with its source before it writes
	multiply(&c.kernels, line, line, c.filter)
	c.back(line, line, t)
	multiply(&c.kernels, dst, line, c.chirp)
}
