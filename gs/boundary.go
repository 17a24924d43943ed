package gs

import (
	"cmp"
	"slices"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// A boundary lists the ids that this rank shares with others, and lays out the scratch array.
type boundary struct {
	places     []uint32 // by number in the census: the id's place in the list plus one, or 0 in the interior
	foreign    uint32   // how many places come first because a lower rank has the id, and so its owner
	starts     []uint32 // by place: the id's first slot; and lastly the number of slots
	neighbours []neighbour

	positions   []int
	next, items []uint32
	groups      fold.Builder
}

type neighbour struct {
	rank   int
	places []uint32 // the common ids, in the order that both ranks use
	slots  []uint32 // how many the neighbour has for each
}

// list gives each id one slot. They come in the order of the first neighbour that has them,
// so that what goes to a neighbour is mostly runs.
func (b *boundary) list(rank int, local *census, overlaps []overlap) {
	b.meet(local, overlaps)
	b.places, b.foreign = cleared(b.places, local.busy), 0
	count := uint32(0)
	for i := range b.neighbours {
		n := &b.neighbours[i]
		n.slots = mem.Resize(n.slots, len(n.places))
		for i, number := range n.places {
			if b.places[number] == 0 {
				count++
				b.places[number] = count
			}
			n.places[i], n.slots[i] = b.places[number]-1, 1
		}
		if n.rank < rank {
			b.foreign = count
		}
	}
	b.starts = mem.Resize(b.starts, int(count)+1)
	for place := range b.starts {
		b.starts[place] = uint32(place)
	}
}

// meet makes the neighbours, in order of rank, with numbers where their places will be.
func (b *boundary) meet(local *census, overlaps []overlap) {
	b.neighbours = b.neighbours[:0]
	known := map[uint32]int{}
	var n *neighbour
	for _, o := range overlaps {
		if n == nil || n.rank != int(o.peer) {
			i, ok := known[o.peer]
			if !ok {
				// One beyond the length is an earlier plan's, whose memory serves again.
				i, known[o.peer] = len(b.neighbours), len(b.neighbours)
				b.neighbours = slices.Grow(b.neighbours, 1)[:i+1]
				b.neighbours[i].rank, b.neighbours[i].places = int(o.peer), b.neighbours[i].places[:0]
			}
			n = &b.neighbours[i]
		}
		for t, ids := &local.words.rows[o.word].value, o.ids; ids != 0; ids &= ids - 1 {
			n.places = append(n.places, t.number(ids))
		}
	}
	slices.SortFunc(b.neighbours, func(x, y neighbour) int { return cmp.Compare(x.rank, y.rank) })
}

func (b *boundary) len() int { return len(b.starts) - 1 }

// giveEachCopyASlot is collective: neighbours tell each other how many copies they have.
func (b *boundary) giveEachCopyASlot(c *world.Comm, common engine.Settings, local *census) error {
	src, dst := b.sides(c.Level())
	counts, theirs := make([]uint32, 1+src.Len), make([]uint32, dst.Len) // the first count is the interior's
	for _, s := range local.spans {
		for ids, number := s.ids, s.at; ids != 0; ids, number = ids&(ids-1), number+1 {
			counts[b.places[number]]++
		}
	}
	own := counts[1:]
	for place, n := range own {
		b.starts[place+1] = b.starts[place] + n
	}
	plan, err := engine.NewPlan(c, world.GSNew, common, src, dst)
	if err != nil {
		return err
	}
	if err := engine.Do(plan, engine.Exchange{Verb: world.GSNew, Stride: 1}, [][]uint32{theirs}, [][]uint32{own}); err != nil {
		return err
	}
	for _, n := range b.neighbours {
		theirs = theirs[copy(n.slots, theirs):]
	}
	return plan.Close(world.GSNew)
}

// sides returns the slots that each neighbour gets, and where its own arrive.
func (b *boundary) sides(level isa.Level) (src, dst engine.Side) {
	src.Len = int(b.starts[b.len()])
	for _, n := range b.neighbours {
		slots, arrivals := withRoom(b.positions[:0], len(n.places)), &engine.Run{Start: dst.Len}
		for i, place := range n.places {
			for slot := b.starts[place]; slot < b.starts[place+1]; slot++ {
				slots = append(slots, int(slot))
			}
			arrivals.Count += int(n.slots[i])
		}
		src.Links = append(src.Links, engine.Link{Peer: n.rank, Selection: engine.NewIndex(level, slots)})
		dst.Links = append(dst.Links, engine.Link{Peer: n.rank, Selection: arrivals})
		dst.Len += arrivals.Count
		b.positions = slots
	}
	return src, dst
}

// across returns, for each id, its place and then its items of the scratch array, in order of the rank that they are from.
// So every rank that has the id gets the same values in the same order.
func (b *boundary) across(rank int) fold.Groups {
	// next[place] moves from the start of the id's items to their end.
	b.next = cleared(b.next, len(b.starts))
	next := b.next
	for _, n := range b.neighbours {
		for i, place := range n.places {
			next[place+1] += n.slots[i]
		}
	}
	for place := range b.len() {
		next[place+1] += next[place] + b.starts[place+1] - b.starts[place]
	}
	b.items = mem.Resize(b.items, int(next[b.len()]))
	items := b.items
	put := func(place, item, n uint32) uint32 {
		for i := range n {
			items[next[place]+i] = item + i
		}
		next[place] += n
		return item + n
	}
	arrival := b.starts[b.len()]
	putArrivals := func(neighbours []neighbour) {
		for _, n := range neighbours {
			for i, place := range n.places {
				arrival = put(place, arrival, n.slots[i])
			}
		}
	}
	lower, _ := slices.BinarySearchFunc(b.neighbours, rank, func(n neighbour, rank int) int { return cmp.Compare(n.rank, rank) })
	putArrivals(b.neighbours[:lower])
	for place := range uint32(b.len()) {
		put(place, b.starts[place], b.starts[place+1]-b.starts[place])
	}
	putArrivals(b.neighbours[lower:])

	start := uint32(0)
	for place, end := range next[:b.len()] {
		b.groups.Add(uint32(place), items[start:end])
		start = end
	}
	return b.groups.Take()
}
