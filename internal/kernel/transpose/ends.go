package transpose

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/race"
)

// MaxShortRun is the most bytes in each run of [Ends].
const MaxShortRun = line

// Ends is a copy of one or two short runs from each of some rows, in one sweep. The ends of adjoining rows
// share cache lines, which a sweep for each end would fetch twice.
type Ends struct {
	Run          int    // bytes, from 1 to MaxShortRun
	Rows, Planes Axis   // at least one of each
	Dst, Src     [2]int // where the first row's runs start; for one run, the same twice
	Level        isa.Level
	Cold         bool // the rows are unlikely to be in this core's cache
}

// Copy moves the runs, and panics if they do not fit in the slices. No run may overlap one that is written.
func (e *Ends) Copy(dst, src []byte) {
	lastDst := (e.Planes.Len-1)*e.Planes.Dst + (e.Rows.Len-1)*e.Rows.Dst + e.Run - 1
	lastSrc := (e.Planes.Len-1)*e.Planes.Src + (e.Rows.Len-1)*e.Rows.Src + e.Run - 1
	var to, from [2]unsafe.Pointer
	for i := range 2 {
		_, _ = dst[e.Dst[i]+lastDst], src[e.Src[i]+lastSrc]
		to[i], from[i] = unsafe.Pointer(&dst[e.Dst[i]]), unsafe.Pointer(&src[e.Src[i]])
	}
	if e.Run < 4 || vectorBytes(e.Level) == 0 {
		for i := range e.Planes.Len {
			d, s := i*e.Planes.Dst, i*e.Planes.Src
			portableEnds(unsafe.Add(to[0], d), unsafe.Add(to[1], d), unsafe.Add(from[0], s), unsafe.Add(from[1], s), e.Run, e.Rows)
		}
		return
	}
	for i := 0; race.Enabled && i < 2; i++ {
		reportRuns(race.Write, to[i], e.Run, e.Rows.Len, e.Rows.Dst, e.Planes.Len, e.Planes.Dst)
		reportRuns(race.Read, from[i], e.Run, e.Rows.Len, e.Rows.Src, e.Planes.Len, e.Planes.Src)
	}
	e.vectorEnds((*byte)(to[0]), (*byte)(from[0]))
}

func portableEnds(dst0, dst1, src0, src1 unsafe.Pointer, run int, rows Axis) {
	switch {
	case run == 1:
		copyPairs[[1]byte](dst0, dst1, src0, src1, run, rows)
	case run < 4:
		copyPairs[[2]byte](dst0, dst1, src0, src1, run, rows)
	case run < 8:
		copyPairs[[4]byte](dst0, dst1, src0, src1, run, rows)
	case run < 16:
		copyPairs[[8]byte](dst0, dst1, src0, src1, run, rows)
	case run <= 32:
		copyPairs[[16]byte](dst0, dst1, src0, src1, run, rows)
	default:
		for _, half := range [...]int{0, run - 32} {
			copyPairs[[16]byte](unsafe.Add(dst0, half), unsafe.Add(dst1, half), unsafe.Add(src0, half), unsafe.Add(src1, half), 32, rows)
		}
	}
}

// copyPairs moves runs of one to two words, as their first word and their last.
func copyPairs[W word](dst0, dst1, src0, src1 unsafe.Pointer, run int, rows Axis) {
	last := run - int(unsafe.Sizeof(*new(W)))
	for d, s, n := 0, 0, rows.Len; n > 0; d, s, n = d+rows.Dst, s+rows.Src, n-1 {
		*(*W)(unsafe.Add(dst0, d)) = *(*W)(unsafe.Add(src0, s))
		*(*W)(unsafe.Add(dst1, d)) = *(*W)(unsafe.Add(src1, s))
		if last > 0 {
			*(*W)(unsafe.Add(dst0, d+last)) = *(*W)(unsafe.Add(src0, s+last))
			*(*W)(unsafe.Add(dst1, d+last)) = *(*W)(unsafe.Add(src1, s+last))
		}
	}
}
