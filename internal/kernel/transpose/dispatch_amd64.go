package transpose

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/isa"
)

// vectorBytes returns the size of the level's widest register.
func vectorBytes(level isa.Level) int {
	switch level {
	case isa.AVX512:
		return 64
	case isa.AVX2:
		return 32
	default:
		return 0
	}
}

// blocks calls the transposing kernel. Calls are direct because an indirect one would move the stage to
// the heap.
func (m *move) blocks(width, vector int, stream bool) {
	dst, src, next := (*byte)(m.dst), (*byte)(m.src), &m.next
	switch {
	case vector == 64 && width == 16 && stream:
		streamBlocks16ZMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 64 && width == 16:
		copyBlocks16ZMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 64 && width == 8 && stream:
		streamBlocks8ZMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 64 && width == 8:
		copyBlocks8ZMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 64 && width == 4 && stream:
		streamBlocks4ZMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 64 && width == 4:
		copyBlocks4ZMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 32 && width == 16 && stream:
		streamBlocks16YMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 32 && width == 16:
		copyBlocks16YMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 32 && width == 8 && stream:
		streamBlocks8YMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 32 && width == 8:
		copyBlocks8YMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 32 && width == 4 && stream:
		streamBlocks4YMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 32 && width == 4:
		copyBlocks4YMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 16 && width == 8:
		copyBlocks8XMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	case vector == 16 && width == 4:
		copyBlocks4XMM(dst, src, m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, next.at, next.bytes, next.stride)
	}
}

func (m *move) vectorRows(vector int, stream, skip bool, limit int) {
	dst, src, next := (*byte)(m.dst), (*byte)(m.src), &m.next
	switch {
	case vector == 64 && stream:
		streamRowsZMM(dst, src, m.b.Dst, m.b.Src, m.b.Len, m.a.Len, limit, m.dstAhead, next.at, next.bytes, next.stride, skip)
	case vector == 64:
		copyRowsZMM(dst, src, m.b.Dst, m.b.Src, m.b.Len, m.a.Len, limit, m.dstAhead, next.at, next.bytes, next.stride, skip)
	case stream:
		streamRowsYMM(dst, src, m.b.Dst, m.b.Src, m.b.Len, m.a.Len, limit, m.dstAhead, next.at, next.bytes, next.stride, skip)
	default:
		copyRowsYMM(dst, src, m.b.Dst, m.b.Src, m.b.Len, m.a.Len, limit, m.dstAhead, next.at, next.bytes, next.stride, skip)
	}
}

func (p *Plan) vectorRuns(dst, src *byte, planes Axis) {
	kernel := copyLongRunsYMM
	switch {
	case p.vector == 64 && p.stream:
		kernel = streamLongRunsZMM
	case p.vector == 64:
		kernel = copyLongRunsZMM
	case p.stream:
		kernel = streamLongRunsYMM
	}
	kernel(dst, src, p.a.Len, p.b.Len, p.b.Dst, p.b.Src, planes.Len, planes.Dst, planes.Src, p.ahead.Dst, p.ahead.Src)
}

// nextRuns is the runs that a kernel prefetches. They may leave the box, so the address is no pointer.
type nextRuns struct {
	at              uintptr
	row, plane, gap int
}

// ahead picks the side whose rows are further apart. The other is a buffer, which the processor prefetches
// by itself, or else the ghosts beside the same runs.
func (e *Ends) ahead(dst, src *byte) nextRuns {
	if !e.Cold {
		return nextRuns{}
	}
	next := nextRuns{uintptr(unsafe.Pointer(src)), e.Rows.Src, e.Planes.Src, e.Src[1] - e.Src[0]}
	if e.Rows.Dst > e.Rows.Src {
		next = nextRuns{uintptr(unsafe.Pointer(dst)), e.Rows.Dst, e.Planes.Dst, e.Dst[1] - e.Dst[0]}
	}
	n := shortRunsAhead / (line + 4*e.Run)
	next.at += uintptr(n/e.Rows.Len*next.plane + n%e.Rows.Len*next.row)
	return next
}

func (e *Ends) vectorEnds(dst, src *byte) {
	kernel := copyShortRuns32
	switch {
	case e.Run < 8:
		kernel = copyShortRuns4
	case e.Run < 16:
		kernel = copyShortRuns8
	case e.Run < 32:
		kernel = copyShortRuns16
	}
	next := e.ahead(dst, src)
	kernel(dst, src, e.Run, e.Rows.Len, e.Rows.Dst, e.Rows.Src, e.Planes.Len, e.Planes.Dst, e.Planes.Src,
		e.Dst[1]-e.Dst[0], e.Src[1]-e.Src[0], next.at, next.row, next.plane, next.gap)
}
