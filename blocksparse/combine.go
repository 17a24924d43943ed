package blocksparse

import (
	"cmp"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/kernel/gemm"
	"github.com/riffle-go/riffle/internal/world"
)

// Copy gives dst exactly src's blocks. Their block sizes must be the same; where their distributions differ,
// this redistributes. It is collective.
func Copy(dst, src *Matrix, options ...riffle.Option) error {
	defer measured(world.SparseCopy, dst, options).End()
	blocks, err := align(world.SparseCopy, dst, src, "", options)
	if err != nil {
		return err
	}
	dst.replace(blocks, func(to *Matrix, b Block) { copy(to.reserve(b.Row, b.Col), b.Values) })
	return nil
}

// Transpose is [Copy] from the transpose of src, which may be dst itself. It is collective.
func Transpose(dst, src *Matrix, options ...riffle.Option) error {
	defer measured(world.SparseTranspose, dst, options).End()
	blocks, err := align(world.SparseTranspose, dst, src, "", options)
	if err != nil {
		return err
	}
	dst.replace(blocks, func(to *Matrix, b Block) {
		cols, rows := to.BlockShape(b.Row, b.Col)
		gemm.Transpose(to.reserve(b.Row, b.Col), b.Values, rows, cols)
	})
	return nil
}

// Add adds alpha src to dst, which gains the blocks that it lacks. Their block sizes must be the same. It is collective.
func Add(dst *Matrix, alpha float64, src *Matrix, options ...riffle.Option) error {
	defer measured(world.SparseAdd, dst, options).End()
	blocks, err := align(world.SparseAdd, dst, src, fmt.Sprint(", alpha ", alpha), options)
	if err != nil {
		return err
	}
	dst.add(alpha, blocks)
	return nil
}

// Dot returns the sum of the products of matching elements, which is the trace of a's transpose times b.
// Their block sizes must be the same. It is collective.
func Dot(a, b *Matrix, options ...riffle.Option) (float64, error) {
	defer measured(world.SparseDot, a, options).End()
	blocks, err := align(world.SparseDot, a, b, "", options)
	if err != nil {
		return 0, err
	}
	sum := 0.0
	for _, y := range blocks {
		if x, ok := a.Get(y.Row, y.Col); ok {
			sum += dot(x, y.Values)
		}
	}
	return reduceOne(a, world.SparseDot, riffle.Sum, sum)
}

// align checks a call on two matrices, and brings src's blocks to their owners in dst.
// For Transpose it swaps their indices, and leaves their values as they are.
func align(verb world.Verb, dst, src *Matrix, args string, options []riffle.Option) ([]Block, error) {
	from := operand{src, verb == world.SparseTranspose}
	if err := agree(verb, []*Matrix{dst, src}, func() (string, error) {
		settings, err := describe(options)
		rowsName, colsName := from.names("the second matrix")
		return args + settings, cmp.Or(err,
			conform("the first matrix's rows", dst.rows, rowsName, from.lines()),
			conform("the first matrix's columns", dst.cols, colsName, from.across()))
	}); err != nil {
		return nil, err
	}
	return new(parcels).send(dst.comm, from.blocks(), dst.Owner, options)
}

// replace gives m other blocks, which may lie in its own memory.
func (m *Matrix) replace(blocks []Block, put func(to *Matrix, b Block)) {
	fresh := newMatrix(m.comm, m.rows, m.cols)
	for _, b := range inOrder(blocks) {
		put(fresh, b)
	}
	m.Clear()
	m.index, m.values = fresh.index, fresh.values
}
