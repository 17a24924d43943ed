package fft

import (
	"slices"

	kernel "github.com/riffle-go/riffle/internal/kernel/fft"
)

// sweep takes this rank's box through memory once, a block at a time. A block spans the axes of all the
// sweep's passes, and stays in the cache from one to the next.
type sweep struct {
	shared           *workspace
	passes           []*pass // none if the box is empty
	sources, targets []part  // in order along the first pass's axis, and the last one's
}

// part is a run of points of every line that a pass reads or writes.
type part struct {
	array
	rank, points int
	data         []byte // during a call
}

// workspace is the memory that all of a plan's sweeps use in turn.
type workspace struct {
	tile      kernel.Tile
	blocks    [2][]byte
	idle      []byte
	idleBytes int
}

// idleLanding returns memory for arrivals that will hardly come. Unlike scratch memory, it takes no pages until they do.
func (w *workspace) idleLanding() []byte {
	if w.idle == nil {
		w.idle = make([]byte, w.idleBytes)
	}
	return w.idle
}

func (s *sweep) targetBytes() (bytes int) {
	for _, to := range s.targets {
		bytes = to.origin + to.bytes
	}
	return bytes
}

// outerLoops returns the loops over blocks.
func (s *sweep) outerLoops(size, inner []int) []loop {
	return loopsOver(size, func(axis int) bool { return !slices.Contains(inner, axis) }, s.targets[0].array, s.sources[0].array)
}

// run fills dst, once every source has its data.
func (s *sweep) run(dst []byte) {
	if s.passes == nil {
		return
	}
	for i := range s.targets {
		s.targets[i].data = dst
	}
	for i, p := range s.passes[1:] {
		p.in.parts[0].data, s.passes[i].out.parts[0].data = s.shared.blocks[i%2], s.shared.blocks[i%2]
	}
	for more := true; more; {
		for _, p := range s.passes {
			more = p.runBlock(&s.shared.tile)
		}
	}
	s.passes[0].kernel.Fence()
	s.passes[0].in.forget()
	s.passes[len(s.passes)-1].out.forget()
}
