package transpose

import (
	"runtime"
	"unsafe"
)

// touch stands in for prefetching, which plain Go cannot do. It reads a byte of each line on both sides of a move between
// contiguous rows. These loads wait for nothing, so their misses overlap as those of the move itself would not.
func (m *move) touch(width int) {
	touchRows(m.src, m.b.Len*width, m.a.Len, m.a.Src)
	touchRows(m.dst, m.a.Len*width, m.b.Len, m.b.Dst)
}

func touchRows(p unsafe.Pointer, bytes, rows, stride int) {
	var sum byte
	for i := range rows {
		row := unsafe.Add(p, i*stride)
		for at := 0; at < bytes; at += line {
			sum += *(*byte)(unsafe.Add(row, at))
		}
		sum += *(*byte)(unsafe.Add(row, bytes-1))
	}
	runtime.KeepAlive(sum)
}
