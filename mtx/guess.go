package mtx

import (
	"os"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

// GuessBlockSize returns a size for [BlockSize] that suits all of some files: the largest, up to 32, whose blocks the entries at
// the start of each mostly fill. It is 1 if a file is a pipe, or has a fault for [Read] to report. It is collective.
func GuessBlockSize(c *riffle.Comm, paths ...string) (int, error) {
	defer engine.OneShot((*world.Comm)(c), world.MtxGuessBlockSize, nil).End()
	block := []int{1}
	if c.Rank() == 0 {
		var samples [][]blocksparse.Entry
		for _, path := range paths {
			samples = append(samples, sample(path))
		}
		for n := largestGuess; n > block[0]; n-- {
			if !slices.ContainsFunc(samples, func(entries []blocksparse.Entry) bool { return !fills(entries, n) }) {
				block[0] = n
			}
		}
	}
	err := riffle.Broadcast(c, block, 0)
	return block[0], err
}

// sample returns a file's first entries, if it can be read twice.
func sample(path string) (entries []blocksparse.Entry) {
	var s source
	defer s.close()
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || s.open(path) != nil {
		return nil
	}
	if chunk, err := s.appendLines(nil, sampleBytes); err == nil {
		entries, _ = newDecoder(s.header).decode(nil, chunk)
	}
	return entries
}

func fills(entries []blocksparse.Entry, n int) bool {
	blocks, last := map[[2]int]bool{}, [2]int{-1}
	for _, e := range entries {
		if block := [2]int{e.Row / n, e.Col / n}; block != last {
			if blocks[block], last = true, block; leastFill*float64(len(blocks)*n*n) > float64(len(entries)) {
				return false
			}
		}
	}
	return len(entries) > 0
}
