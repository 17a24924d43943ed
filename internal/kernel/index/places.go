package index

import (
	"math/bits"

	"github.com/riffle-go/riffle/internal/kernel/isa"
)

// Buckets sorts items by a label, and within it by ranges of a key.
type Buckets struct {
	PerLabel int
	scale    uint64 // 2^64 over the keys in a range
}

// NewBuckets returns ranges of about size keys, which must be 2 or more, up to the highest key.
func NewBuckets(highest, size int) Buckets {
	b := Buckets{scale: (1<<64 - 1) / uint64(size)}
	b.PerLabel = b.of(0, highest) + 1
	return b
}

func (b Buckets) of(label, key int) int {
	within, _ := bits.Mul64(uint64(key), b.scale)
	return label*b.PerLabel + int(within)
}

// SetPlaces sets the list to where each item goes in a stable sort into buckets. There must be fewer than 2^32 items.
// ends has room for every bucket, and is left holding where each one ends.
func (l *List) SetPlaces(level isa.Level, b Buckets, labels, keys []int, ends []uint32) {
	l.SetRun(level, 0, len(labels))
	l.reserveNarrow()
	places, keys := l.narrow[:len(labels)], keys[:len(labels)]
	clear(ends)
	for i, label := range labels {
		bucket := b.of(label, keys[i])
		places[i] = uint32(bucket)
		ends[bucket]++
	}
	var start uint32
	for bucket, n := range ends {
		ends[bucket], start = start, start+n
	}
	for i, bucket := range places {
		place := ends[bucket]
		places[i], ends[bucket] = place, place+1
	}
	l.form, l.order = narrow, inStreams
}
