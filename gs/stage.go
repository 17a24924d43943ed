package gs

import (
	"math/bits"

	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/mem"
)

// A stage holds the ids whose last copies lie in one stretch of the entries. Between stages the exchange takes its next step.
// Once it is over, a stage's boundary gets its results along with its interior, while the stretch is in cache.
type stage struct {
	interior fold.Groups // each an id's entries
	boundary fold.Groups // each an id's result and its entries
	owned    fold.Groups // each an id's result and its owner
	gathered fold.Groups // each a slot and its entries: the boundary, unless every copy has a slot
}

// An arranger makes stages.
type arranger struct {
	local    *census
	shared   *boundary
	slotEach bool // every copy has a slot of its own

	// These link each id's copies, by their entries plus one.
	latest  []uint32 // by number
	earlier []uint32 // by entry
	room    []uint32 // for an id's copies

	interior, boundary, owned, copies fold.Builder
}

// arrange returns the stages, and strikes out the census's owners that a lower rank has.
func (a *arranger) arrange(local *census, shared *boundary, entries int, slotEach bool) []stage {
	a.local, a.shared, a.slotEach = local, shared, slotEach
	a.latest, a.earlier = cleared(a.latest, local.busy), mem.Resize(a.earlier, entries)
	stages := make([]stage, max(leastStages, entries/stageEntries))
	spans, each := local.spans, len(local.spans)/len(stages)+1
	for i := range stages {
		n := min(each, len(spans))
		a.add(spans[:n])
		spans = spans[n:]
		s := &stages[i]
		s.interior, s.boundary, s.owned = a.interior.Take(), a.boundary.Take(), a.owned.Take()
		if s.gathered = s.boundary; slotEach {
			s.gathered = a.copies.Take()
		}
	}
	return stages
}

// add links the copies in some spans, and adds the ids that end there.
func (a *arranger) add(spans []span) {
	latest, earlier := a.latest, a.earlier
	for i := range spans {
		s := &spans[i]
		for ids, number := s.ids, s.at; ids != 0; ids, number = ids&(ids-1), number+1 {
			entry := s.start + uint32(bits.TrailingZeros64(ids))
			if ids&-ids&s.final == 0 {
				earlier[entry], latest[number] = latest[number], entry+1
			} else if copies, place := a.list(entry, latest[number]), a.shared.places[number]; place == 0 {
				a.interior.Add(copies[0], copies[1:])
			} else {
				a.addBoundary(copies, place-1)
			}
		}
	}
}

// list returns the entries that a link leads to, in ascending order, and then the last one.
func (a *arranger) list(last, link uint32) []uint32 {
	room, start := a.room, len(a.room)
	for link, entry := link, last; ; link, entry = a.earlier[link-1], link-1 {
		if start == 0 {
			start = len(room) + 8
			room = append(make([]uint32, start), room...)
			a.room = room
		}
		start--
		if room[start] = entry; link == 0 {
			return room[start:]
		}
	}
}

func (a *arranger) addBoundary(copies []uint32, place uint32) {
	a.boundary.Add(place, copies)
	if place < a.shared.foreign {
		a.local.others.add(copies[0], 1)
	} else {
		a.owned.Add(place, copies[:1])
	}
	for i := 0; a.slotEach && i < len(copies); i++ {
		a.copies.Add(a.shared.starts[place]+uint32(i), copies[i:i+1])
	}
}
