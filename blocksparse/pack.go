package blocksparse

import (
	"github.com/riffle-go/riffle/internal/kernel/gemm"
	"github.com/riffle-go/riffle/internal/mem"
)

// pack is a view of the words in which a pack travels: the number of blocks, their index, and their values.
// Both are in order of line. A pack with no blocks has no words.
type pack struct {
	blocks  []packed
	values  []float64
	scalars []scalar // in place of both, if all blocks are 1 x 1
}

// packed is a block in a pack's index.
type packed struct {
	line, k int32 // slots: in C's axis, and in the tick
	depth   int
	offset  int     // among the values
	norm    float64 // 0 without a filter
}

// lineWords is how many words fill a cache line. Packs and their values start on one.
const lineWords = 8

func indexWords(blocks int) int {
	return mem.RoundUp(1+blocks*mem.Sizeof[packed]()/valueBytes, lineWords)
}

func openPack(words []float64, scalars bool) pack {
	switch {
	case len(words) == 0:
		return pack{}
	case scalars:
		return pack{scalars: mem.Slice[scalar](mem.Bytes(words[lineWords:]))[:int(words[0])]}
	}
	blocks := int(words[0])
	return pack{blocks: mem.Slice[packed](mem.Bytes(words[1:]))[:blocks], values: words[indexWords(blocks):]}
}

func packWords(e extent, scalars bool) int {
	switch {
	case e.blocks == 0:
		return 0
	case scalars:
		return lineWords + mem.RoundUp(e.blocks*mem.Sizeof[scalar]()/valueBytes, lineWords)
	}
	return indexWords(e.blocks) + mem.RoundUp(e.values+gemm.Slack, lineWords)
}

// lineEnd returns the end of the line that starts at one of the pack's blocks.
func (p pack) lineEnd(start int) int {
	end := start + 1
	for end < len(p.blocks) && p.blocks[end].line == p.blocks[start].line {
		end++
	}
	return end
}
