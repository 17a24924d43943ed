package route

import (
	"math"

	"github.com/riffle-go/riffle/internal/kernel/index"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// Items bound for slots all over an array would each cost a cache miss there, and those for many ranks would cost one at
// home. So such items go by way of a stage, sorted by rank and then by bucket of slots: the sender writes
// a few hundred streams, and the receiver stays within one bucket at a time. Items for one slot keep their order.
const (
	leastBucket = 3000 // slots, which as words fit in the first-level cache
	mostStreams = 512  // that the sender's cache holds
	nearbySlot  = 16   // ids this close share a cache line or two
	manyRanks   = 5    // items that hop among more than these are too thinly spread for each to have a pass
	samples     = 256
)

// worthSorting looks at some items and the few before each. ids may be nil.
func worthSorting(destRanks, ids []int) bool {
	if uint64(len(destRanks)) > math.MaxUint32 {
		return false
	}
	looks, same, far := 0, 0, 0
	for i := manyRanks; i < len(destRanks); i += len(destRanks)/samples + 4*manyRanks {
		looks++
		for before := i - manyRanks; before < i; before++ {
			if destRanks[before] != destRanks[i] {
				continue
			}
			if same++; ids != nil && max(ids[i]-ids[before], ids[before]-ids[i]) > nearbySlot {
				far++
			}
		}
	}
	return same < looks || 2*far > same
}

// sort makes each list a run of the stage.
func (s *side) sort(level isa.Level, labels, ids []int) {
	b := index.Buckets{PerLabel: 1} // whatever the keys
	if ids == nil {
		ids = labels
	} else if each := mostStreams / len(s.lists); each > 1 {
		// With an odd number of lines in a full bucket, the streams do not compete for the same sets of the cache.
		highest := union(ids)
		b = index.NewBuckets(highest, max(leastBucket, highest/each)&^15+8)
	}
	s.ends = mem.Resize(s.ends, len(s.lists)*b.PerLabel)
	s.places.SetPlaces(level, b, labels, ids, s.ends)
	s.Via = &s.places
	start := 0
	for label := range s.lists {
		end := int(s.ends[(label+1)*b.PerLabel-1])
		s.lists[label].SetRun(level, start, end-start)
		start = end
	}
}

// unsorted returns a side with the same order of items as s, and no stage.
func (s *side) unsorted(level isa.Level) *side {
	if s.Via == nil {
		return s
	}
	items := make([]int, s.Len)
	s.Via.Each(0, s.Len, func(first int, places []int) {
		for i, place := range places {
			items[place] = first + i
		}
	})
	plain := new(side)
	plain.listed(level, s.counts, items)
	return plain
}
