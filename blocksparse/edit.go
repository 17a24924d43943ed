package blocksparse

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/riffle-go/riffle/internal/world"
)

// Clear removes this rank's blocks, and offers their memory to its other matrices. It is local.
func (m *Matrix) Clear() {
	clear(m.index)
	m.values.release()
}

// Zero sets the values of this rank's blocks to 0, and keeps the blocks. It is local.
func (m *Matrix) Zero() {
	for b := range m.Blocks() {
		clear(b.Values)
	}
}

// Scale multiplies this rank's blocks by alpha. Scaling by 0 is [Matrix.Zero], so it clears NaN too. It is local.
func (m *Matrix) Scale(alpha float64) {
	switch alpha {
	case 0:
		m.Zero()
	case 1:
	default:
		for b := range m.Blocks() {
			scale(b.Values, alpha)
		}
	}
}

// Filter removes this rank's blocks whose Frobenius norm is under eps. It is local.
func (m *Matrix) Filter(eps float64) {
	live := 0
	for slot, i := range m.rows.local {
		m.index[slot] = slices.DeleteFunc(m.index[slot], func(s stored) bool {
			block := m.block(i, s)
			// Most blocks are settled by one value, which spares reading the rest.
			if (len(block) == 0 || math.Abs(block[0]) < eps) && norm(block) < eps {
				return true
			}
			live += len(block)
			return false
		})
	}
	if live < m.values.taken/2 {
		m.compact()
	}
}

func (m *Matrix) compact() {
	dense := arena{pool: m.values.pool}
	for slot, i := range m.rows.local {
		for at, s := range m.index[slot] {
			block := m.block(i, s)
			p := dense.take(len(block))
			copy(dense.at(p, len(block)), block)
			m.index[slot][at].place = p
		}
	}
	m.values.release()
	m.values = dense
}

// AddDiagonal adds alpha to this rank's part of the diagonal, and makes the blocks that it crosses.
// The matrix must be square, though its rows and columns may be cut differently. It is local.
func (m *Matrix) AddDiagonal(alpha float64) error {
	if err := m.checkSquare(); err != nil {
		return m.comm.Blame(world.SparseAddDiagonal, err)
	}
	for d := range m.diagonal() {
		block := m.reserve(d.row, d.col)
		for n := range d.count {
			block[d.first+n*d.stride] += alpha
		}
	}
	return nil
}

func (m *Matrix) checkSquare() error {
	if rows, cols := m.Shape(); rows != cols {
		return fmt.Errorf("the matrix has %d x %d elements, want a square", rows, cols)
	}
	return nil
}

// crossing is where the diagonal passes through a block: count values, stride apart.
type crossing struct{ row, col, first, stride, count int }

// diagonal yields the crossings of a square matrix that this rank owns.
func (m *Matrix) diagonal() iter.Seq[crossing] {
	return func(yield func(crossing) bool) {
		for _, i := range m.rows.local {
			for at, end := m.rows.starts[i], 0; at < m.rows.starts[i+1]; at = end {
				j, _ := m.cols.locate(at)
				end = min(m.rows.starts[i+1], m.cols.starts[j+1])
				width := m.cols.sizes[j]
				if m.cols.isLocal(j) && !yield(crossing{i, j, (at-m.rows.starts[i])*width + at - m.cols.starts[j], width + 1, end - at}) {
					return
				}
			}
		}
	}
}
