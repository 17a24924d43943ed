package index

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/race"
	"github.com/riffle-go/riffle/internal/mem"
)

// Range is the items from Lo up to Hi of a list, Width bytes each.
type Range struct {
	Lo, Hi, Width int
	// Footprint is how many bytes the whole operation writes, or 0 for a buffer that should stay in cache.
	Footprint int
}

func (r Range) bytes() int { return (r.Hi - r.Lo) * r.Width }

// Gather copies items from the array, side by side, into packed.
func (l *List) Gather(packed, array []byte, r Range) {
	packed = packed[:r.bytes()]
	switch {
	case l.form == run:
		Copy(l.level, packed, array[(l.start+r.Lo)*r.Width:], r.Footprint)
	case streams(l.level, len(packed), r.Footprint) && r.Width <= stageBytes/16:
		l.gatherStreaming(packed, array, r)
	default:
		l.move(packed, array, r, true)
	}
}

// Scatter is the inverse of Gather. Where positions repeat, the last wins.
func (l *List) Scatter(array, packed []byte, r Range) {
	if packed = packed[:r.bytes()]; l.form == run {
		Copy(l.level, array[(l.start+r.Lo)*r.Width:][:len(packed)], packed, r.Footprint)
	} else {
		l.move(packed, array, r, false)
	}
}

// move checks the bounds that the kernels rely on, and picks one.
func (l *List) move(packed, array []byte, r Range, gather bool) {
	array = array[:l.end*r.Width]
	for lo, width := r.Lo, r.Width; lo < r.Hi; lo += longestCall {
		hi := min(lo+longestCall, r.Hi)
		part := packed[(lo-r.Lo)*width : (hi-r.Lo)*width]
		if l.vectorised(width) {
			start, end := l.span(lo, hi)
			l.marks.move(part, array, start, end, width, gather)
		} else if l.list(); l.form == wide {
			movePortable(part, array, l.wide[lo:hi], width, gather)
		} else {
			l.moveListed(part, array, Range{lo, hi, width, r.Footprint}, gather)
		}
	}
}

// assembled reports whether the kernels may do the moving. The race detector cannot see into them,
// and a range would claim items that other ranks own, so under it the portable twin does the work.
func assembled(level, needed isa.Level) bool { return level >= needed && !race.Enabled }

// vectorised reports whether items of a width move by their marks, a vector at a time.
func (l *List) vectorised(width int) bool {
	return l.marked && assembled(l.level, isa.AVX512) && (width <= 2 || width%4 == 0 && width <= 16 || width%8 == 0 && width <= 32)
}

// span returns the positions from marked item lo up to item hi.
func (l *List) span(lo, hi int) (start, end int) {
	if start, end = l.start, l.end; lo > 0 {
		start = l.marks.find(lo)
	}
	if hi < l.n {
		end = l.marks.find(hi)
	}
	return start, end
}

func (l *List) moveListed(packed, array []byte, r Range, gather bool) {
	positions, n := l.narrow[r.Lo:r.Hi], 0
	if assembled(l.level, isa.AVX2) && r.Width < 128 && len(positions) >= 4 {
		// Within the caches, prefetching a listed item only takes the place of a load.
		ahead, beyond := 0, max(2*line, 8*r.Width)
		if l.order == anyhow {
			if beyond = 0; max(r.Footprint, 2*len(array)) >= mem.LargeFootprint {
				ahead = prefetchAhead
			}
		}
		if n = len(positions) &^ 3; gather {
			gatherListed(&packed[0], &array[0], &positions[0], n, r.Width, ahead, beyond, l.level == isa.AVX512)
		} else {
			scatterListed(&packed[0], &array[0], &positions[0], n, r.Width, ahead, beyond, l.level == isa.AVX512)
		}
	}
	if n < len(positions) {
		movePortable(packed[n*r.Width:], array, positions[n:], r.Width, gather)
	}
}

// move moves the marked items from position start up to end, and returns their bytes.
func (m *marks) move(packed, array []byte, start, end, width int, gather bool) (moved int) {
	start, end = start-m.base, end-m.base
	first, last := start/16, (end-1)/16
	// The kernel takes whole groups, so meanwhile those at either end keep only the marks within the range.
	head, tail := (*uint16)(unsafe.Pointer(&m.bits[2*first])), (*uint16)(unsafe.Pointer(&m.bits[2*last]))
	wholeHead, wholeTail := *head, *tail
	*head &= 0xffff << (start % 16)
	*tail &= 0xffff >> (15 - (end-1)%16)
	if to, from := unsafe.SliceData(packed), &array[(m.base+16*first)*width]; gather {
		moved = gatherMasked(to, from, &m.bits[2*first], last+1-first, width)
	} else {
		moved = scatterMasked(to, from, &m.bits[2*first], last+1-first, width)
	}
	*head, *tail = wholeHead, wholeTail
	return moved
}

// gatherStreaming gathers into a stage, and streams out its whole lines.
func (l *List) gatherStreaming(packed, array []byte, r Range) {
	var stage [stageBytes + line]byte
	held := 0
	// A step is a number of positions for marks, which spares looking for each step's first, and otherwise of items.
	at, end, step, byMarks := r.Lo, r.Hi, stageBytes/r.Width&^15, l.vectorised(r.Width)
	if byMarks {
		array = array[:l.end*r.Width]
		at, end = l.span(r.Lo, r.Hi)
	}
	for at < end {
		next := min(end, at&^15+step)
		if byMarks {
			held += l.marks.move(stage[held:], array, at, next, r.Width, true)
		} else {
			l.move(stage[held:], array, Range{at, next, r.Width, r.Footprint}, true)
			held += (next - at) * r.Width
		}
		n := held
		if at = next; at < end {
			n = max(0, held-int((mem.Address(packed)+uintptr(held))%line))
		}
		stream(packed[:n], stage[:n])
		packed, held = packed[n:], copy(stage[:], stage[n:held])
	}
	fence()
}
