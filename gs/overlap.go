package gs

import (
	"cmp"
	"math/bits"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/route"
)

// An overlap is some ids of one of this rank's words that a peer has too.
type overlap struct {
	ids        uint64
	word, peer uint32
}

// A holding is a rank's word, as its home sees it.
type holding struct {
	key        int64
	ids        uint64
	word, rank uint32
}

// A home compares the words that were sent to this rank.
type home struct {
	ranks      []int
	sent, held []holding
	keys       table[union]
	earlier    []int // by holding: the one before with the same key, plus one
	found      []overlap
}

// A union sums up the holdings with one key.
type union struct {
	ids  uint64
	last int // plus one
}

// findOverlaps returns what this rank's words have in common with every other rank's, and the number of distinct ids in
// all. Both ranks of a pair get their overlaps in the same order. Each word is sent to a home rank, which compares
// those with one key. It is collective.
func (h *home) findOverlaps(c *riffle.Comm, option riffle.Option, words []row[tally]) (overlaps []overlap, distinct int64, err error) {
	h.ranks, h.sent = mem.Resize(h.ranks, len(words)), mem.Resize(h.sent, len(words))
	me, size := uint32(c.Rank()), uint64(c.Size())
	for i := range words {
		w := &words[i]
		rank, _ := bits.Mul64(scramble(w.key/homeWords), size)
		h.ranks[i], h.sent[i] = int(rank), holding{w.key, w.value.ids, uint32(i), me}
	}
	r, err := route.New(c, h.ranks, option)
	if err != nil {
		return nil, 0, err
	}
	h.held = mem.Resize(h.held, r.Len())
	if err := cmp.Or(route.Forward(r, h.held, h.sent, 1), r.Close()); err != nil {
		return nil, 0, err
	}
	own := h.link()

	// An id that many ranks have makes an overlap for every two of them. Rounds spare its home from holding them all.
	for next := 0; ; {
		h.ranks, h.found = withRoom(h.ranks[:0], len(h.held)), withRoom(h.found[:0], len(h.held))
		for ; next < len(h.held) && len(h.found) <= max(leastRound, 2*len(h.held)); next++ {
			h.compare(next)
		}
		arrived, err := route.Send(c, h.ranks, h.found, 1, option)
		if err != nil {
			return nil, 0, err
		}
		if overlaps == nil {
			overlaps = arrived
		} else {
			overlaps = append(overlaps, arrived...)
		}
		totals := []int64{own, int64(len(h.held) - next)}
		if err := riffle.AllReduce(c, totals, riffle.Sum); err != nil || totals[1] == 0 {
			return overlaps, totals[0], err
		}
	}
}

// link fills in earlier, and returns the number of distinct ids.
func (h *home) link() (distinct int64) {
	h.keys.reset(len(h.held))
	h.earlier = mem.Resize(h.earlier, len(h.held))
	for i, w := range h.held {
		if i%lookAhead == 0 && h.keys.outgrowsCache() {
			for _, later := range h.held[i:min(i+lookAhead, len(h.held))] {
				h.keys.warm(later.key)
			}
		}
		position := h.keys.find(w.key)
		u := &h.keys.rows[position].value
		distinct += int64(bits.OnesCount64(w.ids &^ u.ids))
		h.earlier[i], *u = u.last, union{u.ids | w.ids, i + 1}
	}
	return distinct
}

// compare appends the overlaps of holding i with earlier ones, each twice, and the ranks that they are for.
func (h *home) compare(i int) {
	for j := h.earlier[i]; j > 0; j = h.earlier[j-1] {
		a, b := &h.held[i], &h.held[j-1]
		if common := a.ids & b.ids; common != 0 {
			h.ranks = append(h.ranks, int(a.rank), int(b.rank))
			h.found = append(h.found, overlap{common, a.word, b.rank}, overlap{common, b.word, a.rank})
		}
	}
}
