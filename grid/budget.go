package grid

import (
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/world"
)

const leastBound = 4 << 20

// limits are what tests change, so that small arrays take many rounds, or are refused.
type limits struct {
	leastScale, leastBound int
	lean                   bool // even where the direct passages fit
}

// budget shares out the bytes that an in-place transpose may use beside a rank's slice.
type budget struct {
	bound   int
	scale   int // what the stages, lists and buffers are sized by: the bound, but in tests
	peers   int
	reached bool // the peers read the stage themselves, so only the shortest shares go as messages

	// These are the same on all ranks.
	buffers      int // for the engine's messages
	directRounds int // 0 if the direct passages cannot fit
	leanRounds   int
}

// Estimates, from above, of what the engine keeps. The tests weigh whole plans against them.
const (
	planBytes  = 32 << 10 // whatever the peers
	peerBytes  = 2 << 10  // a peer's lanes, its shortest messages, and notes that came early
	eagerBytes = 3 << 10  // the messages of a peer that reads the stage
	linkBytes  = 96       // a box whose shape is shared
)

// shapeBytes is a box with its tiles and kernels.
func shapeBytes(axes int) int { return 512 + 256*axes }

// agreeOnBudget is collective.
func agreeOnBudget(l limits, to, from *Layout, width int, method engine.Method) (budget, error) {
	slice := max(to.Len(), from.Len()) * width
	peers := slices.Concat(to.parts.meeting(from.box), from.parts.meeting(to.box))
	links := len(peers)
	slices.Sort(peers)
	b := budget{bound: max(slice/10, l.leastBound), scale: max(slice/10, l.leastScale), peers: len(slices.Compact(peers))}
	b.buffers, b.reached = b.scale/8, method == engine.Auto
	for _, rank := range peers[:b.peers] {
		b.reached = b.reached && from.comm.Memory().Near(from.comm.WorldRank(rank))
	}
	roundsOf := func(stage int) int { return max(1, (slice+stage-1)/max(stage, 1)) }

	// One round needs no lists. Otherwise a round may have half as much again as the average, and the spare another half.
	direct := 1
	if slice > b.scale/8*5 {
		direct = roundsOf(b.scale / 3)
	}
	// Lean passages have two stages, which get what the messages and the lists leave. Under a third, more rounds save nothing.
	lean := roundsOf(max(b.scale/16*13-b.messages(widestPoint), b.scale/3) / 17 * 8)
	most := []int{-b.buffers, direct, lean, links, -b.bound}
	err := world.Reduce(from.comm, world.InPlaceNew, arith.Max, most)
	b.buffers, b.directRounds, b.leanRounds = -most[0], most[1], most[2]
	// Tables that are sure to be too large are not even built.
	if l.lean || 2*linkBytes*b.directRounds*most[3] > -most[4]/2 {
		b.directRounds = 0
	}
	return b, err
}

// runs is how many runs a direct passage's lists may have, at some 50 bytes each for either direction.
func (b budget) runs() int { return b.scale / 640 }

// messages returns what the engine needs to move points of a width: its buffers, and copies of those that go as notes.
func (b budget) messages(width int) int {
	if b.reached {
		return b.peers*peerBytes + min(2*b.buffers, b.peers*eagerBytes)
	}
	return b.buffers + min(b.buffers, 2*b.peers*transport.MaxBody) + b.peers*(peerBytes+4*width)
}

// need returns all the bytes that a plan takes.
func (b budget) need(width int, forward, reverse passage) int {
	scratch, kept := 0, planBytes+b.messages(width)
	for _, way := range []passage{forward, reverse} {
		stage, spare, tables := way.memory()
		scratch, kept = max(scratch, stage+spare), kept+tables
	}
	return kept + scratch + scratch/16 // a block has room to grow
}

// fitsAll reports whether the passages are within the bound on every rank. It is collective.
func (b budget) fitsAll(c *world.Comm, width int, forward, reverse passage) (bool, error) {
	excess := []int{b.need(width, forward, reverse) - b.bound}
	err := world.Reduce(c, world.InPlaceNew, arith.Max, excess)
	return excess[0] <= 0, err
}

// fitLean halves the buffers if the lean passages, whose tables are known only now, would pass the bound on any rank.
// It returns what this rank then needs. It is collective.
func (b *budget) fitLean(c *world.Comm, width int, forward, reverse passage) (need int, err error) {
	width = min(width, widestPoint)
	fit, err := b.fitsAll(c, width, forward, reverse)
	if !fit {
		b.buffers /= 2
	}
	return b.need(width, forward, reverse), err
}

// check refuses a need for too much memory, which only a great many peers can cause. Slabs, pencils and grids are let be,
// since no other way takes less.
func (b budget) check(to, from *Layout, need int) error {
	regular := func(l *Layout) bool { return l.parts.isGrid() || l.hasWholeAxis() }
	if need <= b.bound || regular(to) && regular(from) {
		return nil
	}
	return fmt.Errorf("the boxes are no slabs, pencils or grid, and going between %v and %v in place, with %d peers, needs %d bytes "+
		"of memory, want at most %d: use NewTranspose", from.box, to.box, b.peers, need, b.bound)
}

// hasWholeAxis reports whether the layout is one of slabs or pencils.
func (l *Layout) hasWholeAxis() bool {
	split := make([]bool, len(l.shape))
	for rank := range l.comm.Size() {
		box := l.parts.box(rank)
		for axis, n := range l.shape {
			split[axis] = split[axis] || box.Len() > 0 && box.Size[axis] < n
		}
	}
	return slices.Contains(split, false)
}
