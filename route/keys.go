package route

import (
	"math"
	"math/bits"
	"slices"

	"github.com/riffle-go/riffle/internal/mem"
)

const (
	digitBits  = 11 // of a radix sort: its counts and streams fit the first-level cache
	fewEntries = 16 // are sorted by insertion
)

// An entry is one element of a key, and which key that is.
type entry struct {
	ordinal uint64
	key     int
}

// ordinal returns a number that is ordered as [cmp.Compare] orders k.
func ordinal[K Key](k K) uint64 {
	const sign = 1 << 63
	switch one := K(1); {
	case -one > 0:
		return uint64(k)
	case one/2 == 0:
		return uint64(int64(k)) ^ sign
	case math.IsNaN(float64(k)):
		return 0
	case k == 0:
		return sign
	default:
		b := math.Float64bits(float64(k))
		return b ^ (uint64(int64(b)>>63) | sign)
	}
}

// A keySorter finds distinct keys. Its zero value needs only a stride.
type keySorter[K Key] struct {
	stride         int
	keys, sorted   []K
	places         []int64
	count          int64
	entries, spare []entry
	ends           []int // of the buckets, for each level of the sort
}

// distinct returns the distinct keys in order, and each key's place among them.
func (s *keySorter[K]) distinct(keys []K) (sorted []K, places []int64) {
	n := len(keys) / s.stride
	s.keys, s.sorted, s.places, s.count = keys, mem.Make[K](len(keys))[:0], mem.Make[int64](n), 0
	s.entries, s.spare = mem.Resize(s.entries, n), mem.Resize(s.spare, n)
	for i := range s.entries {
		s.entries[i].key = i
	}
	s.place(s.entries, 0)
	return s.sorted, s.places
}

// place gives the next places to keys that agree before some element.
func (s *keySorter[K]) place(entries []entry, element int) {
	for i := range entries {
		entries[i].ordinal = ordinal(s.keys[entries[i].key*s.stride+element])
	}
	s.spread(entries)
	insertionSort(entries)
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && entries[n].ordinal == entries[0].ordinal {
			n++
		}
		if n > 1 && element+1 < s.stride {
			s.place(entries[:n], element+1)
		} else {
			for _, e := range entries[:n] {
				s.places[e.key] = s.count
			}
			for _, k := range s.keys[entries[0].key*s.stride:][:s.stride] { //nolint:staticcheck // copying is slower for so few
				s.sorted = append(s.sorted, k)
			}
			s.count++
		}
		entries = entries[n:]
	}
}

// spread sorts by the highest bits in which ordinals differ, until each entry is within a few of its place.
func (s *keySorter[K]) spread(entries []entry) {
	if len(entries) <= fewEntries {
		return
	}
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for _, e := range entries {
		lowest, highest = min(lowest, e.ordinal), max(highest, e.ordinal)
	}
	if lowest == highest {
		return
	}
	shift := max(0, bits.Len64(highest-lowest)-min(digitBits, bits.Len(uint(len(entries))))) & 63
	outer, buckets := len(s.ends), int((highest-lowest)>>shift)+1
	s.ends = slices.Grow(s.ends, buckets)[:outer+buckets]
	ends, spare := s.ends[outer:], s.spare[:len(entries)]
	clear(ends)
	for i, e := range entries {
		spare[i] = e
		ends[(e.ordinal-lowest)>>shift]++
	}
	start := 0
	for bucket, n := range ends {
		ends[bucket], start = start, start+n
	}
	for _, e := range spare {
		end := &ends[(e.ordinal-lowest)>>shift]
		entries[*end] = e
		*end++
	}
	start = 0
	for _, end := range ends {
		if end-start > fewEntries {
			s.spread(entries[start:end])
		}
		start = end
	}
	s.ends = s.ends[:outer]
}

func insertionSort(entries []entry) {
	for i, e := range entries {
		for ; i > 0 && entries[i-1].ordinal > e.ordinal; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
}
