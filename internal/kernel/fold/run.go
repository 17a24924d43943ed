package fold

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/race"
)

// Mode says which members of a group are combined, and which get the result.
type Mode uint8

// The modes. The generator knows their values.
const (
	All     Mode = iota // all into all
	ToFirst             // all into the first
	Gather              // the rest into the first
	Scatter             // the first into the rest
)

// firstRead returns the first member that is combined.
func (m Mode) firstRead() int {
	if m == Gather {
		return 1
	}
	return 0
}

// writes reports whether member i of a group gets the result.
func (m Mode) writes(i int) bool { return m == All || (i > 0) == (m == Scatter) }

// Pass is what to do with each group.
type Pass struct {
	Level isa.Level
	Op    *Op
	Mode  Mode
	Item  int // bytes in an item, which is one or more of Op's numbers
}

// A task is one batch of a pass.
type task struct {
	first, rest unsafe.Pointer
	indices     []uint32
	size        int // members in a group
	item, bytes int // in an item, and in a run
	mode        Mode
	values      []complex128
}

// Run makes a pass. The first member of each group is an item of first, and the others are items of rest.
// The two are the same array unless the mode is Gather or Scatter.
func (g *Groups) Run(p Pass, first, rest []byte) {
	if len(g.batches) == 0 {
		return
	}
	if len(first) < g.first*p.Item || len(rest) < g.rest*p.Item || p.Mode < Gather && &first[0] != &rest[0] {
		panic("fold: the arrays do not suit the groups")
	}
	t := task{first: unsafe.Pointer(&first[0]), rest: unsafe.Pointer(&rest[0]), item: p.Item, mode: p.Mode, values: g.values}
	kernel, mode := p.kernel()
	sortFrom, longest := p.Op.sortFrom(p.Mode), 64
	if p.Level == isa.AVX512 {
		longest = 128
	}
	for batches := g.batches; len(batches) > 0; {
		n, done := min(len(batches), longestCall), 0
		if kernel != nil {
			done = kernel(&first[0], &rest[0], &g.indices[0], &batches[0].from, n, p.Item, int(mode), sortFrom, longest)
		}
		for i := 0; race.Enabled && i < done; i++ {
			t.of(g, &batches[i]).report()
		}
		if done < n {
			p.Op.portable(*t.of(g, &batches[done]))
			done++
		}
		batches = batches[done:]
	}
}

// A kernel does up to n batches, and returns how many. It stops at one whose groups it cannot sort, which those of
// sortFrom members or more need. It takes at most longest bytes of a run at a time.
type kernel func(first, rest *byte, indices *uint32, batches *int, n, item, mode, sortFrom, longest int) (done int)

// kernel returns the pass's assembly, if there is any, and the mode to call it in.
func (p *Pass) kernel() (kernel, Mode) {
	switch {
	case p.Level == isa.Portable:
		return nil, p.Mode
	case p.Mode == Scatter, p.Op.first && p.Mode == All:
		return copier(p.Item), Scatter
	case p.Op.first && p.Mode == Gather:
		return copier(p.Item), Gather
	default:
		return p.Op.kernel, p.Mode
	}
}

// of makes t the task of a batch.
func (t *task) of(g *Groups, b *batch) *task {
	t.indices, t.size, t.bytes = g.indices[b.from:b.to], int(b.size), int(b.run)*t.item
	return t
}

// member returns where a member's run starts.
func (t *task) member(i int, index uint32) unsafe.Pointer {
	if i == 0 {
		return at(t.first, index, t.item)
	}
	return at(t.rest, index, t.item)
}

func at(array unsafe.Pointer, index uint32, item int) unsafe.Pointer {
	return unsafe.Add(array, int(index)*item)
}

// report tells the race detector what the assembly has touched.
func (t *task) report() {
	for k, index := range t.indices {
		if i := k % t.size; t.mode.writes(i) {
			race.Write(t.member(i, index), t.bytes)
		} else {
			race.Read(t.member(i, index), t.bytes)
		}
	}
}
