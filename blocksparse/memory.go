package blocksparse

import (
	"fmt"
	"math"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Go ends a process that runs out of memory. Blocks may take far more than the entries or factors that they come from, so those calls check first.

const valueBytes = 8

// checkFits refuses an array of values that this machine could not hold.
func checkFits(name string, rows, cols int) error {
	if total := mem.Total(); int64(rows)*int64(cols) > total/valueBytes {
		return fmt.Errorf("%s of %d x %d does not fit in this machine's %d bytes of memory", name, rows, cols, total)
	}
	return nil
}

// reserveMemory refuses values that, with those of this machine's other ranks, take more than a share of its memory.
// It is collective, and returns how many more each of those ranks may take.
func reserveMemory(c *world.Comm, verb world.Verb, name string, values, share float64) (spare int, err error) {
	all := make([]float64, c.Size())
	if err := c.AllGather(world.Signature{Verb: verb}, mem.Bytes(all), mem.Bytes([]float64{values})); err != nil {
		return 0, err
	}
	var bytes, near float64
	for rank, theirs := range all {
		if rank == c.Rank() || c.Memory().Near(c.WorldRank(rank)) {
			bytes, near = bytes+theirs*valueBytes, near+1
		}
	}
	total := float64(mem.Total())
	if bytes > share*total {
		err = fmt.Errorf("%s need %.2f GB or more, but may take %.0f%% of this machine's %.2f GB of memory; %s", name, bytes/1e9, 100*share, total/1e9, memoryAdvice)
	}
	return int(min((share*total-bytes)/near/valueBytes, math.MaxInt/2)), c.Agree(verb, "", err)
}

const memoryAdvice = "if the blocks are mostly zeros, use smaller ones"
