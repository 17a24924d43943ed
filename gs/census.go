package gs

import (
	"math"
	"math/bits"
)

// mostEntries is what 32 bits can number from 1.
const mostEntries = math.MaxUint32

// A census finds the entries that share an id. It takes ids a word at a time: a word with some key is a set of the 64 ids
// from 64*key on. Meshes number their nodes in clusters, so they have far fewer words than ids.
//
// Ids that have no other copy, here or elsewhere, need nothing done. The others are busy, and get numbers from 0.
type census struct {
	words  table[tally]
	spans  []span // in order, covering the entries that take part
	busy   int
	others bitSet // the entries that are known to be no owners
}

type tally struct {
	ids, busy uint64
	before    uint32 // how many busy ids the earlier words have
}

// number returns that of the lowest of some busy ids.
func (t *tally) number(ids uint64) uint32 {
	return t.before + uint32(bits.OnesCount64(t.busy&(ids-1)&^ids))
}

// A span is consecutive entries with consecutive ids, all in one word.
type span struct {
	ids   uint64 // once they have numbers, only the busy ones
	final uint64 // those that no later entry has
	start uint32 // the entry that bit 0 would be
	at    uint32 // the word's row, and then the first busy id's number, which the others' follow
}

// A bitSet has a spare word at its end.
type bitSet []uint64

// add adds first+i for each bit i of members.
func (s bitSet) add(first uint32, members uint64) {
	s[first/64] |= members << (first % 64)
	s[first/64+1] |= members >> 1 >> (63 - first%64)
}

func (s bitSet) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

// take finds the words, and the ids that are repeated on this rank.
func (c *census) take(ids []int64) {
	c.words.reset(leastRoom)
	c.spans, c.others = c.spans[:0], make(bitSet, len(ids)/64+2)
	key, word := int64(-1), uint32(0)
	for entry := 0; entry < len(ids); {
		id := ids[entry]
		if id < 0 {
			c.others.add(uint32(entry), 1)
			entry++
			continue
		}
		if id>>6 != key {
			if n := len(c.words.rows); c.words.full() {
				// New words grow rarer as entries come back to old ones.
				c.words.reserve(min(mostGrowth*n, forecast(n, entry, len(ids))))
			}
			key, word = id>>6, c.words.find(id>>6)
		}
		count := consecutive(ids[entry:min(len(ids), entry+64-int(id&63))])
		own, t := uint64(math.MaxUint64)>>((64-count)&63)<<(id&63), &c.words.rows[word].value
		c.others.add(uint32(entry), t.ids&own>>(id&63))
		t.busy |= t.ids & own
		t.ids |= own
		if n := len(c.spans); n == cap(c.spans) {
			c.spans = withRoom(c.spans, forecast(n, entry, len(ids)))
		}
		c.spans = append(c.spans, span{ids: own, start: uint32(entry) - uint32(id&63), at: word})
		if entry += count; count == 1 && entry%lookAhead == 0 && c.words.outgrowsCache() {
			for _, id := range ids[entry:min(entry+lookAhead, len(ids))] {
				c.words.warm(id >> 6)
			}
		}
	}
}

// forecast returns room for what all entries will make, if the first few have made n.
func forecast(n, few, all int) int {
	return n + leastRoom + int(1.1*float64(n)/float64(few+1)*float64(all-few))
}

// consecutive returns how many of the ids count up from the first.
func consecutive(ids []int64) int {
	first := ids[0]
	for i := 1; i < len(ids); i++ {
		if ids[i] != first+int64(i) {
			return i
		}
	}
	return len(ids)
}

// numberBusy numbers the busy ids, to which it adds those that other ranks have, and finds each one's last copy.
// That uses up the words' ids.
func (c *census) numberBusy(overlaps []overlap) {
	words := c.words.rows
	for _, o := range overlaps {
		words[o.word].value.busy |= o.ids
	}
	c.busy = 0
	for i := range words {
		t := &words[i].value
		t.before = uint32(c.busy)
		c.busy += bits.OnesCount64(t.busy)
	}
	for i := len(c.spans) - 1; i >= 0; i-- {
		s := &c.spans[i]
		t := &words[s.at].value
		s.final, t.ids = s.ids&t.ids, t.ids&^s.ids
		s.ids, s.at = s.ids&t.busy, t.number(s.ids)
	}
}
