package blocksparse

import "iter"

// operand is a matrix seen as lines of blocks: its rows or, if it is turned, its columns.
// In a multiply the lines are C's rows for A and C's columns for B, and both run across the sum index.
type operand struct {
	matrix *Matrix
	turned bool
}

func (o operand) lines() *axis {
	if o.turned {
		return o.matrix.cols
	}
	return o.matrix.rows
}

func (o operand) across() *axis { return operand{o.matrix, !o.turned}.lines() }

// names returns what errors call the two axes.
func (o operand) names(matrix string) (lines, across string) {
	if o.turned {
		return matrix + "'s columns", matrix + "'s rows"
	}
	return matrix + "'s rows", matrix + "'s columns"
}

// site is where a block is in an operand, and in its matrix's memory.
type site struct {
	line, across int
	place
}

// sites yields those of this rank's blocks.
func (o operand) sites() iter.Seq[site] {
	return func(yield func(site) bool) {
		for slot, i := range o.matrix.rows.local {
			for _, s := range o.matrix.index[slot] {
				line, across := i, s.col
				if o.turned {
					line, across = across, line
				}
				if !yield(site{line, across, s.place}) {
					return
				}
			}
		}
	}
}

// block returns one with its line as Row. Its values are not turned.
func (o operand) block(s site) Block {
	return Block{s.line, s.across, o.matrix.values.at(s.place, o.lines().size(s.line)*o.across().size(s.across))}
}

func (o operand) blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for s := range o.sites() {
			if !yield(o.block(s)) {
				return
			}
		}
	}
}
