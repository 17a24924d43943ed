package blocksparse

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

// Matrix is this rank's part of a block-sparse matrix. It belongs to the rank's goroutine.
type Matrix struct {
	comm       *world.Comm
	id         uint32 // the call that made it
	rows, cols *axis
	index      [][]stored // by the row's slot, ascending by column
	values     arena
}

// stored is a block in a row's index.
type stored struct {
	col int
	place
}

// Option changes a matrix's distribution from the default.
type Option func(*distribution)

type distribution struct {
	gridRows, gridCols   int
	rowOwners, colOwners []int
}

// Procs gives the process grid. Its rows times its columns are the number of ranks. A 0 leaves that count to riffle.
// The default is the squarest grid with no more columns than rows.
func Procs(rows, cols int) Option {
	return func(d *distribution) { d.gridRows, d.gridCols = rows, cols }
}

// Owners gives the grid row of each block row and the grid column of each block column.
// A nil list gets the default, which deals the blocks out in turn and evens out their sizes.
func Owners(rowOwners, colOwners []int) Option {
	return func(d *distribution) { d.rowOwners, d.colOwners = rowOwners, colOwners }
}

// New returns a matrix with no blocks, whose block rows and block columns have these sizes; 0 is allowed.
// It is collective, and all ranks pass the same sizes and options. It keeps no reference to the lists.
func New(c *riffle.Comm, rowSizes, colSizes []int, options ...Option) (*Matrix, error) {
	var d distribution
	optionErr := engine.Apply(&d, options)
	d.completeGrid(c.Size())
	rows, cols, err := d.axes(c, rowSizes, colSizes)
	err = cmp.Or(optionErr, err)
	for _, list := range [][]int{rowSizes, colSizes, d.rowOwners, d.colOwners} {
		err = cmp.Or(world.CheckList((*world.Comm)(c), "a list of sizes or owners", list), err)
	}
	if err := (*world.Comm)(c).Agree(world.SparseNew, fmt.Sprintf("%v by %v", rows, cols), err); err != nil {
		return nil, err
	}
	return newMatrix((*world.Comm)(c), rows, cols), nil
}

// completeGrid chooses the counts that are 0.
func (d *distribution) completeGrid(ranks int) {
	switch {
	case d.gridRows == 0 && d.gridCols == 0:
		for cols := 1; cols*cols <= ranks; cols++ {
			if ranks%cols == 0 {
				d.gridRows, d.gridCols = ranks/cols, cols
			}
		}
	case d.gridRows == 0:
		d.gridRows = ranks / d.gridCols
	case d.gridCols == 0:
		d.gridCols = ranks / d.gridRows
	}
}

func (d *distribution) axes(c *riffle.Comm, rowSizes, colSizes []int) (rows, cols *axis, err error) {
	if d.gridCols < 1 || c.Size()%d.gridCols != 0 || c.Size()/d.gridCols != d.gridRows {
		return nil, nil, fmt.Errorf("the process grid is %d x %d, want a product of %d ranks", d.gridRows, d.gridCols, c.Size())
	}
	rows, rowErr := newAxis("row", rowSizes, d.rowOwners, d.gridRows, c.Rank()/d.gridCols)
	cols, colErr := newAxis("col", colSizes, d.colOwners, d.gridCols, c.Rank()%d.gridCols)
	if err := cmp.Or(rowErr, colErr); err != nil {
		return nil, nil, err
	}
	return rows, cols, checkFits("a block", rows.largest, cols.largest)
}

func newMatrix(c *world.Comm, rows, cols *axis) *Matrix {
	return &Matrix{
		comm: c, id: uint32(c.Calls()), rows: rows, cols: cols,
		index: make([][]stored, len(rows.local)), values: arena{pool: world.Kept[slabPool](c)},
	}
}

// Like returns a matrix with no blocks, and with m's block sizes and distribution. It is collective.
func (m *Matrix) Like() (*Matrix, error) {
	if err := agree(world.SparseLike, []*Matrix{m}, func() (string, error) { return "", nil }); err != nil {
		return nil, err
	}
	return newMatrix(m.comm, m.rows, m.cols), nil
}

// agree makes the ranks agree on a call's matrices, and on what check says of its other arguments.
func agree(verb world.Verb, matrices []*Matrix, check func() (args string, err error)) error {
	first := slices.IndexFunc(matrices, func(m *Matrix) bool { return m != nil })
	if first < 0 {
		return fmt.Errorf("%v: the matrix is nil", verb)
	}
	c := matrices[first].comm
	var ids []uint32
	for _, m := range matrices {
		switch {
		case m == nil:
			return c.Agree(verb, "", errors.New("a matrix is nil"))
		case m.comm != c:
			return c.Agree(verb, "", errors.New("the matrices are on different communicators, want the same"))
		}
		ids = append(ids, m.id)
	}
	args, err := check()
	return c.Agree(verb, fmt.Sprintf("the matrices from calls %v%s", ids, args), err)
}

// Comm returns the communicator that m is spread over.
func (m *Matrix) Comm() *riffle.Comm { return (*riffle.Comm)(m.comm) }

// Shape returns how many rows and columns of elements m has.
func (m *Matrix) Shape() (rows, cols int) { return m.rows.elements(), m.cols.elements() }

// RowSizes returns a copy of the block rows' sizes.
func (m *Matrix) RowSizes() []int { return slices.Clone(m.rows.sizes) }

// ColSizes returns a copy of the block columns' sizes.
func (m *Matrix) ColSizes() []int { return slices.Clone(m.cols.sizes) }

// BlockShape returns the size of block (i, j), which must be in range.
func (m *Matrix) BlockShape(i, j int) (rows, cols int) { return m.rows.sizes[i], m.cols.sizes[j] }

// Procs returns the process grid.
func (m *Matrix) Procs() (rows, cols int) { return m.rows.parts(), m.cols.parts() }

// Owner returns the rank that owns block (i, j), or -1 if that is out of range.
func (m *Matrix) Owner(i, j int) int {
	if !m.rows.has(i) || !m.cols.has(j) {
		return -1
	}
	return int(m.rows.part[i])*m.cols.parts() + int(m.cols.part[j])
}

// Owns reports whether block (i, j), present or not, belongs to this rank.
func (m *Matrix) Owns(i, j int) bool { return m.Owner(i, j) == m.comm.Rank() }
