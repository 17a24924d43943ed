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

type blockKernel func(dst, src *byte, dstStride, srcStride, na, nb, dstAhead int, next uintptr, nextBytes, nextStride int)

// blockKernels are by item width, by register, and by whether they stream.
var blockKernels = [...][3][2]blockKernel{
	1:  {{copyBlocks1XMM}, {copyBlocks1YMM, streamBlocks1YMM}, {copyBlocks1ZMM, streamBlocks1ZMM}},
	2:  {{copyBlocks2XMM}, {copyBlocks2YMM, streamBlocks2YMM}, {copyBlocks2ZMM, streamBlocks2ZMM}},
	4:  {{copyBlocks4XMM}, {copyBlocks4YMM, streamBlocks4YMM}, {copyBlocks4ZMM, streamBlocks4ZMM}},
	8:  {{copyBlocks8XMM}, {copyBlocks8YMM, streamBlocks8YMM}, {copyBlocks8ZMM, streamBlocks8ZMM}},
	16: {{}, {copyBlocks16YMM, streamBlocks16YMM}, {copyBlocks16ZMM, streamBlocks16ZMM}},
}

func (m *move) vectorBlocks(width, vector int, stream bool) {
	kernels := &blockKernels[width][vector/32]
	kernel := kernels[0]
	if stream {
		kernel = kernels[1]
	}
	kernel(hidden(m.dst), hidden(m.src), m.b.Dst, m.a.Src, m.a.Len, m.b.Len, m.dstAhead, m.next.at, m.next.bytes, m.next.stride)
}

// itemKernels are by word.
var itemKernels = [...]func(dst, src *byte, dstStride, srcStride, na, nb, dstAhead int, next uintptr, nextBytes, nextStride, width int){
	4: copyItems4, 8: copyItems8, 16: copyItems16, 32: copyItems32, 64: copyItems64,
}

func (m *move) vectorItems(width, word, na, nb int) {
	itemKernels[word](hidden(m.dst), hidden(m.src), m.b.Dst, m.a.Src, na, nb, m.dstAhead, m.next.at, m.next.bytes, m.next.stride, width)
}

// hidden returns p. A kernel keeps no pointer, but the compiler cannot tell that of an indirect call, and would move the stage to the heap.
//
//go:nosplit
func hidden(p unsafe.Pointer) *byte {
	address := uintptr(p)
	return *(**byte)(unsafe.Pointer(&address))
}

func vectorWeave(dst, src unsafe.Pointer, table *weaving, lanes, pairs Axis) {
	kernel := [...]func(dst, src, table *byte, dstLane, srcLane, dstStep, srcStep, pairs int){2: weave2, weave3, weave4}[lanes.Len]
	kernel(hidden(dst), hidden(src), &table[0][0][0], lanes.Dst, lanes.Src, pairs.Dst, pairs.Src, pairs.Len)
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
