package blocksparse

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/riffle-go/riffle/internal/world"
)

// Block is the row-major values at a block row and a block column.
type Block struct {
	Row, Col int
	Values   []float64
}

// Entry is the value at a row and a column of elements.
type Entry struct {
	Row, Col int
	Value    float64
}

// Put copies a block into m, in place of any that is there. It is local, and this rank must own the block.
func (m *Matrix) Put(i, j int, block []float64) error {
	if err := cmp.Or(m.checkOwned(i, j), m.checkBlock(Block{i, j, block})); err != nil {
		return m.comm.Blame(world.SparsePut, err)
	}
	copy(m.reserve(i, j), block)
	return nil
}

// Accumulate is [Matrix.Put], but adds to any block that is there.
func (m *Matrix) Accumulate(i, j int, block []float64) error {
	if err := cmp.Or(m.checkOwned(i, j), m.checkBlock(Block{i, j, block})); err != nil {
		return m.comm.Blame(world.SparseAccumulate, err)
	}
	addScaled(m.reserve(i, j), 1, block)
	return nil
}

// Reserve is [Matrix.Get], but first makes an absent block of zeros. This rank must own the block.
func (m *Matrix) Reserve(i, j int) ([]float64, error) {
	if err := m.checkOwned(i, j); err != nil {
		return nil, m.comm.Blame(world.SparseReserve, err)
	}
	return m.reserve(i, j), nil
}

// Get returns block (i, j) if this rank has it. It is local.
//
// The slice is m's own memory, and may be written. It must not be used after a call that can remove blocks of m:
// Clear, Filter, or a Multiply, Copy or Transpose into m.
func (m *Matrix) Get(i, j int) (block []float64, ok bool) {
	if !m.Owns(i, j) {
		return nil, false
	}
	row := m.index[m.rows.slot[i]]
	at, ok := search(row, j)
	if !ok {
		return nil, false
	}
	return m.block(i, row[at]), true
}

// Blocks yields this rank's blocks by row and then by column. Their values are as from [Matrix.Get].
// The loop must not add or remove blocks.
func (m *Matrix) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for slot, i := range m.rows.local {
			for _, s := range m.index[slot] {
				if !yield(Block{i, s.col, m.block(i, s)}) {
					return
				}
			}
		}
	}
}

// Entries yields every element of this rank's blocks, zeros too, by row and then by column.
func (m *Matrix) Entries() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for slot, i := range m.rows.local {
			for r := range m.rows.sizes[i] {
				for _, s := range m.index[slot] {
					width, first := m.cols.size(s.col), m.cols.start(s.col)
					for c, value := range m.block(i, s)[r*width:][:width] {
						if !yield(Entry{m.rows.starts[i] + r, first + c, value}) {
							return
						}
					}
				}
			}
		}
	}
}

func (m *Matrix) checkRange(i, j int) error {
	if m.Owner(i, j) < 0 {
		return fmt.Errorf("block (%d, %d) is outside the %d x %d blocks, which count from 0", i, j, len(m.rows.sizes), len(m.cols.sizes))
	}
	return nil
}

func (m *Matrix) checkOwned(i, j int) error {
	if owner := m.Owner(i, j); owner >= 0 && owner != m.comm.Rank() {
		return fmt.Errorf("block (%d, %d) belongs to rank %d; ask Owns first, or use Assemble", i, j, m.comm.WorldRank(owner))
	}
	return m.checkRange(i, j)
}

func (m *Matrix) checkBlock(b Block) error {
	if err := m.checkRange(b.Row, b.Col); err != nil {
		return err
	}
	if rows, cols := m.BlockShape(b.Row, b.Col); len(b.Values) != rows*cols {
		return fmt.Errorf("block (%d, %d) has %d values, want %d x %d", b.Row, b.Col, len(b.Values), rows, cols)
	}
	return nil
}

// search returns where a column is in a row's index, or would go.
func search(row []stored, col int) (int, bool) {
	if n := len(row); n == 0 || row[n-1].col < col {
		return n, false
	}
	return slices.BinarySearchFunc(row, col, func(s stored, col int) int { return s.col - col })
}

func (m *Matrix) block(i int, s stored) []float64 {
	return m.values.at(s.place, m.rows.size(i)*m.cols.size(s.col))
}

func (m *Matrix) reserve(i, j int) []float64 {
	row := &m.index[m.rows.slot[i]]
	at, found := search(*row, j)
	if !found {
		*row = slices.Insert(*row, at, stored{j, m.values.take(m.rows.size(i) * m.cols.size(j))})
		clear(m.block(i, (*row)[at]))
	}
	return m.block(i, (*row)[at])
}
