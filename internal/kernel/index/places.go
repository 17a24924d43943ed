package index

import (
	"github.com/riffle-go/riffle/internal/kernel/isa"
)

// Buckets sorts items by a label, and within it by the high bits of a key.
type Buckets struct {
	Shift int // the low bits of a key that do not count
	Bits  int // the bits above them that there may be
}

// SetPlaces sets the list to where each item goes in a stable sort into buckets. There must be fewer than 2^32 items.
// ends has room for every bucket, and is left holding where each one ends.
func (l *List) SetPlaces(level isa.Level, b Buckets, labels, keys []int, ends []uint32) {
	l.SetRun(level, 0, len(labels))
	l.reserveNarrow()
	places, keys, bits, shift := l.narrow[:len(labels)], keys[:len(labels)], uint(b.Bits)%64, uint(b.Shift)%64
	clear(ends)
	for i, label := range labels {
		bucket := label<<bits | keys[i]>>shift
		places[i] = uint32(bucket)
		ends[bucket]++
	}
	var start uint32
	for bucket, n := range ends {
		ends[bucket], start = start, start+n
	}
	for i, bucket := range places {
		places[i] = ends[bucket]
		ends[bucket]++
	}
	l.form, l.order = narrow, inStreams
}
