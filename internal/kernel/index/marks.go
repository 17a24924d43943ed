package index

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/riffle-go/riffle/internal/mem"
)

const (
	// wordsPerTally is how many 64-bit words of marks share one running count.
	wordsPerTally = 8
	guessSlack    = 16 // tallies
)

// marks is a bit for each position from base on.
type marks struct {
	base    int
	bits    []byte // whole words
	tallies []int  // the marks up to the end of each run of wordsPerTally words
}

// reset clears the marks of positions start to end.
func (m *marks) reset(start, end int) {
	m.base = start &^ 63
	m.bits = mem.Resize(m.bits, mem.RoundUp(end-m.base, 64)/8)
	clear(m.bits)
}

func (m *marks) set(position int) {
	i := uint(position - m.base)
	m.bits[i/8] |= 1 << (i % 8)
}

func (m *marks) word(i int) uint64 { return binary.LittleEndian.Uint64(m.bits[8*i:]) }

// count makes the tallies, and returns the number of marks.
func (m *marks) count() (n int) {
	words := len(m.bits) / 8
	m.tallies = mem.Resize(m.tallies, mem.RoundUp(words, wordsPerTally)/wordsPerTally)
	for i := range words {
		n += bits.OnesCount64(m.word(i))
		m.tallies[i/wordsPerTally] = n
	}
	return n
}

// find returns the position of mark number k.
func (m *marks) find(k int) int {
	// Marks tend to be evenly spread, so the search starts from a guess.
	lo, hi := 0, len(m.tallies)
	guess := int(float64(k) / float64(m.tallies[hi-1]) * float64(hi))
	if near := max(0, guess-guessSlack); m.tallies[near] <= k {
		lo = near
	}
	if near := guess + guessSlack; near < hi && m.tallies[near] > k {
		hi = near
	}
	tally, _ := slices.BinarySearch(m.tallies[lo:hi], k+1)
	tally += lo
	if tally > 0 {
		k -= m.tallies[tally-1]
	}
	for i := tally * wordsPerTally; ; i++ {
		w := m.word(i)
		if n := bits.OnesCount64(w); k >= n {
			k -= n
			continue
		}
		return m.base + 64*i + nthBit(w, k)
	}
}

// nthBit returns the place of set bit number k, without a branch that depends on the bits.
func nthBit(w uint64, k int) (place int) {
	for half := 32; half > 0; half /= 2 {
		low := bits.OnesCount64(w >> (place & 63) & (1<<half - 1))
		above := (low - 1 - k) >> 63
		k, place = k-low&above, place+half&above
	}
	return place
}

// placesOf lists the set bits of each byte.
var placesOf = func() (table [256][8]uint8) {
	for b := range table {
		for i, rest := 0, uint8(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[b][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

// decode fills out with the marked positions. It writes 8 for every byte, which spares a branch that depends
// on the marks, so out needs that much more capacity.
func decode[P uint32 | int](m *marks, out []P) {
	n := 0
	for i := range len(m.bits) / 8 {
		for w, at := m.word(i), P(m.base+64*i); w != 0; w, at = w>>8, at+8 {
			o, p := (*[8]P)(out[n:n+8]), &placesOf[uint8(w)]
			o[0], o[1], o[2], o[3] = at+P(p[0]), at+P(p[1]), at+P(p[2]), at+P(p[3])
			o[4], o[5], o[6], o[7] = at+P(p[4]), at+P(p[5]), at+P(p[6]), at+P(p[7])
			n += bits.OnesCount8(uint8(w))
		}
	}
}
