package transpose

import (
	"sync"
	"unsafe"
)

// A plane with a side of 2 to 4 narrow items, such as the colours of a picture, is too thin for blocks. Where it is dense
// on one side, a few rows are woven into one run, or a run is taken apart into them, by byte shuffles.
const (
	maxStrands = 4
	maxWoven   = 4 // bytes an item
)

// A weaving says for each lane made, and each lane that it is made from, which bytes go where. Each shuffle is there twice.
type weaving [maxStrands * maxStrands][2][minVector]byte

// weavings are by item width and strands: for joining, and for taking apart.
var weavings = sync.OnceValue(func() *[maxWoven + 1][maxStrands + 1][2]*weaving {
	var all [maxWoven + 1][maxStrands + 1][2]*weaving
	for width := 1; width <= maxWoven; width *= 2 {
		for k := 2; k <= maxStrands; k++ {
			all[width][k] = newWeavings(width, k)
		}
	}
	return &all
})

func newWeavings(width, k int) [2]*weaving {
	const nothing = 0x80
	join, part := new(weaving), new(weaving)
	for at := range len(join) * 2 * minVector {
		shuffle, half, i := at/(2*minVector), at/minVector%2, at%minVector
		join[shuffle][half][i], part[shuffle][half][i] = nothing, nothing
	}
	for at := range k * minVector {
		lane, inLane, item := at/minVector, at%minVector, at/width
		strand, inStrand := item%k, item/k*width+at%width
		for half := range 2 {
			join[lane*k+strand][half][inLane], part[strand*k+lane][half][inStrand] = byte(inStrand), byte(inLane)
		}
	}
	return [2]*weaving{join, part}
}

// weave does the move if it is such a plane, and reports whether it was.
func (m *move) weave(width int) bool {
	if width > maxWoven || minVector%width != 0 || m.a.Dst != width || m.b.Src != width {
		return false
	}
	// lanes steps from one of the k lanes to the next.
	var lanes, long Axis
	way := 0
	switch {
	case m.a.Len <= maxStrands && m.b.Dst == m.a.Len*width:
		lanes, long = Axis{m.a.Len, minVector, m.a.Src}, m.b
	case m.b.Len <= maxStrands && m.a.Src == m.b.Len*width:
		lanes, long, way = Axis{m.b.Len, m.b.Dst, minVector}, m.a, 1
	}
	step := minVector / width
	if lanes.Len < 2 || long.Len < 2*step {
		return false
	}
	table, pairs := weavings()[width][lanes.Len][way], Axis{long.Len / (2 * step), step * long.Dst, step * long.Src}
	vectorWeave(m.dst, m.src, table, lanes, pairs)
	if last := long.Len - 2*step; last%(2*step) != 0 {
		pairs.Len = 1
		vectorWeave(unsafe.Add(m.dst, last*long.Dst), unsafe.Add(m.src, last*long.Src), table, lanes, pairs)
	}
	return true
}
