package blocksparse

import (
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/kernel/gemm"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// workspace is what a rank keeps from one Multiply to the next. No cost of a later one depends on its size.
type workspace struct {
	gemm    *gemm.Multiplier
	packed  []float64    // this rank's packs, where near ranks reach them
	landing [2][]float64 // for two ticks' packs from other ranks; untouched if those are near
	extents [sides][]extent
	dense   denseRow
	added   []stored // to the row of C that is under way
	panel   panel
	idle    int // multiplies in a row that left most of packed unused
}

func workspaceOf(c *world.Comm) *workspace {
	w := world.Kept[workspace](c)
	if w.gemm == nil {
		w.gemm = gemm.New(c.Level())
	}
	return w
}

func (w *workspace) words(run engine.Run) []float64 { return w.packed[run.Start:][:run.Count] }

// makeRoom makes packed at least words long.
func (w *workspace) makeRoom(c *world.Comm, words int) error {
	if w.idle++; words*idleShare >= len(w.packed) {
		w.idle = 0
	}
	if words <= len(w.packed) && w.idle < idleMultiplies {
		return nil
	}
	if w.packed != nil {
		c.Memory().Free(mem.Bytes(w.packed))
		words += words / 8 // what has changed once is likely to change again
	}
	if w.idle > 0 {
		*w = workspace{gemm: w.gemm}
	}
	block, err := c.Memory().Alloc(max(words, lineWords) * mem.Sizeof[float64]())
	w.packed = mem.Slice[float64](block)
	return err
}
