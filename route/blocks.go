package route

import (
	"cmp"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// Blocks gives the numbers from 0 up to Total to ranks in consecutive blocks: block b starts at
// number b*Size and is on rank b*RankStep. The last may be short, and the other ranks hold none.
type Blocks struct {
	Total    int64
	Size     int64
	RankStep int
}

// ChooseBlocks spreads total numbers over ranks, or over total/minSize of them if that is fewer, evenly spaced.
// The block size is at least minSize; only the last block may be shorter.
func ChooseBlocks(total int64, ranks int, minSize int64) Blocks {
	ranks = max(ranks, 1)
	holders := min(int64(ranks), max(1, total/max(minSize, 1)))
	return Blocks{Total: total, Size: max(1, minSize, (total-1)/holders+1), RankStep: ranks / int(holders)}
}

// Owner returns the rank that holds number g.
func (b Blocks) Owner(g int64) int { return int(g/b.Size) * b.RankStep }

// Range returns the numbers that a rank holds: from start up to, but not including, end.
func (b Blocks) Range(rank int) (start, end int64) {
	block := int64((rank + b.RankStep - 1) / b.RankStep)
	if block >= b.count() {
		return b.Total, b.Total
	}
	if start = block * b.Size; rank%b.RankStep != 0 {
		return start, start
	}
	return start, start + min(b.Size, b.Total-start)
}

func (b Blocks) count() int64 {
	if b.Total == 0 {
		return 0
	}
	return (b.Total-1)/b.Size + 1
}

func (b Blocks) check(ranks int) error {
	if b.Total < 0 || b.Size < 1 || b.RankStep < 1 {
		return fmt.Errorf("the blocks are %+v, want a Total of 0 or more, and a Size and a RankStep of 1 or more", b)
	}
	if room := (ranks-1)/b.RankStep + 1; b.count() > int64(room) {
		return fmt.Errorf("%+v makes %d blocks, but %d ranks have room for %d", b, b.count(), ranks, room)
	}
	return nil
}

// FromGlobal plans a route on which item i goes to the rank that holds numbers[i], into the slot that is the
// number less the start of that rank's block. Len is the length of this rank's block.
// It is collective, and all ranks pass the same blocks.
func FromGlobal(c *riffle.Comm, numbers []int64, blocks Blocks, options ...riffle.Option) (*Plan, error) {
	r := unplanned(c)
	defer engine.SetUp(r.comm, world.RouteFromGlobal, options).End()
	var own settings
	common, err := engine.Settle(options, &own)
	if own.hasIDs {
		err = errNoDestIDs
	}
	err = cmp.Or(err, blocks.check(c.Size()), world.CheckList(r.comm, "numbers", numbers), checkRange("numbers", numbers, blocks.Total))
	if err := r.comm.Agree(world.RouteFromGlobal, fmt.Sprintf("%+v, %v", blocks, common), err); err != nil {
		return nil, err
	}
	destRanks, ids := mem.Make[int](len(numbers)), mem.Make[int](len(numbers))
	for i, g := range numbers {
		block := g / blocks.Size
		destRanks[i], ids[i] = int(block)*blocks.RankStep, int(g-block*blocks.Size)
	}
	start, end := blocks.Range(c.Rank())
	if err := r.build(world.RouteFromGlobal, common, destRanks, settings{ids, true}, int(end-start)); err != nil {
		return nil, err
	}
	return r, r.plan.Tune(world.RouteFromGlobal)
}
