package index

import (
	"slices"
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// Ragged is a sequence of runs of values in an array. Its zero value is empty.
type Ragged struct {
	level  isa.Level
	starts []int // of each run in the array; followed, within its capacity, by prefetchAhead more
	ends   []int // of each run when packed
	total  int
	end    int // of all runs in the array
}

// Set makes r the values of a list's items, where item p has those from offsets[p] up to offsets[p+1].
// The offsets must not decrease.
func (r *Ragged) Set(items *List, offsets []int) {
	r.level, r.total, r.end = items.level, 0, offsets[items.end]
	r.starts, r.ends = mem.Resize(r.starts, items.n+prefetchAhead)[:items.n], mem.Resize(r.ends, items.n)
	items.Each(0, items.n, func(first int, positions []int) {
		starts, ends, total := r.starts[first:][:len(positions)], r.ends[first:][:len(positions)], r.total
		for i, p := range positions {
			total += offsets[p+1] - offsets[p]
			starts[i], ends[i] = offsets[p], total
		}
		r.total = total
	})
}

// Len returns the number of values.
func (r *Ragged) Len() int { return r.total }

// Gather copies a range of the values from the array, side by side, into packed.
func (r *Ragged) Gather(packed, array []byte, part Range) { r.move(packed, array, part, true) }

// Scatter is the inverse of Gather.
func (r *Ragged) Scatter(array, packed []byte, part Range) { r.move(packed, array, part, false) }

// kernel returns the assembly for values of a width, if there is any.
func (r *Ragged) kernel(width int, gather bool) func(packed, array *byte, starts, ends *int, n, at, width int) {
	switch wide := r.level == isa.AVX512; {
	case !assembled(r.level, isa.AVX2) || !wide && width%4 != 0:
		return nil
	case wide && gather:
		return gatherRunsZMM
	case wide:
		return scatterRunsZMM
	case gather:
		return gatherRunsYMM
	default:
		return scatterRunsYMM
	}
}

func (r *Ragged) move(packed, array []byte, part Range, gather bool) {
	packed, array = packed[:part.bytes()], array[:r.end*part.Width]
	kernel := r.kernel(part.Width, gather)
	i, _ := slices.BinarySearch(r.ends, part.Lo+1)
	for at := part.Lo; at < part.Hi; {
		to, begin := packed[(at-part.Lo)*part.Width:], 0
		if i > 0 {
			begin = r.ends[i-1]
		}
		// The kernel takes whole runs, a bounded amount at a time.
		if at == begin && kernel != nil {
			if whole, _ := slices.BinarySearch(r.ends[i:min(i+longestCall, len(r.ends))], min(part.Hi, at+longestCall)+1); whole > 0 {
				kernel(&to[0], unsafe.SliceData(array), &r.starts[i], &r.ends[i], whole, at, part.Width)
				i += whole
				at = r.ends[i-1]
				continue
			}
		}
		end := min(r.ends[i], part.Hi)
		if values := array[(r.starts[i]+at-begin)*part.Width:][:(end-at)*part.Width]; gather {
			copy(to, values)
		} else {
			copy(values, to)
		}
		at = end
		i++
	}
}
