package engine

import (
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/transpose"
	"github.com/riffle-go/riffle/internal/region"
)

// Axis is one axis of a box: its length, and its strides in items in this rank's array and in the peer's.
type Axis struct{ Len, Own, Peer int }

// Box is a selection that is a strided box in any number of axes. The peer's selection is the same box
// with the strides swapped. A piece is the whole box or a range of its tiles, each packed on its own.
type Box struct {
	level     isa.Level
	width     int
	start     int
	axes      []Axis
	plain     bool // both arrays hold it packed, in one order
	items     int
	tileBytes int
	kernel    transpose.Tiles
	tiles     [2]*tiling // for receiving and for sending
	copies    []boxCopy  // one for each kind of piece met so far
}

// place is where one side of a copy lies.
type place uint8

const (
	ownArray place = iota
	peerArray
	packed
	packedBox // a tile within the whole box, packed
	places
)

type boxCopy struct {
	copyKind
	plan *transpose.Plan
}

type copyKind struct {
	to, from  place
	sending   bool
	shape     uint64 // as tiling.locate gives it
	footprint int
}

// NewBox returns the box whose first item is at start in this rank's array. Items are width bytes wide.
func NewBox(level isa.Level, width, start int, axes []Axis) *Box {
	b := &Box{level: level, width: width, start: start, items: 1}
	for _, x := range axes {
		if b.items *= x.Len; x.Len > 1 {
			b.axes = append(b.axes, x)
		}
	}
	sorted := inOrder(b.axes, ownStride)
	b.plain = isDense(sorted, ownStride) && isDense(sorted, peerStride)
	return b
}

// Overlap returns the box that this rank's region shares with a peer's, or nil if they share no point.
func Overlap(level isa.Level, width int, own, peer *region.Region) *Box {
	common := own.Intersect(peer.Box)
	if common.Len() == 0 {
		return nil
	}
	m := Match{own.Part(common), peer.Part(common)}
	return NewBox(level, width, m.Own.First, m.axes())
}

// Len implements [Selection].
func (b *Box) Len() int { return b.items }

// Read implements [Selection].
func (b *Box) Read(to, array []byte, p Piece) {
	b.copy(to, array, copyKind{to: p.other(), from: ownArray, sending: true, footprint: p.Footprint}, p)
}

// Write implements [Selection].
func (b *Box) Write(array, from []byte, p Piece) {
	if p.Reduce == nil {
		b.copy(array, from, copyKind{to: ownArray, from: p.other(), footprint: p.Footprint}, p)
		return
	}
	// Tile by tile, the operands are small and stay in cache.
	t, other := b.tiling(false), p.other()
	if !p.Direct && p.Hi-p.Lo == b.items {
		other = packedBox
	}
	for lo := p.Lo; lo < p.Hi; {
		corner, shape, items := t.locate(lo)
		corner[packed], lo = lo-p.Lo, lo+items
		own, terms := array[(b.start+corner[ownArray])*b.width:], from[corner[other]*b.width:]
		plan := func(to, from place) *transpose.Plan { return b.plan(t, copyKind{to: to, from: from, shape: shape}) }
		if whole := plan(ownArray, other); whole.Straight() {
			whole.Combine(own, terms, p.Reduce.Apply)
			continue
		}
		sums, room := p.room(items * b.width)
		if other != packed {
			plan(packed, other).Copy(room, terms)
			terms = room
		}
		plan(packed, ownArray).Copy(sums, own)
		p.Reduce.Apply(sums, sums, terms)
		plan(ownArray, packed).Copy(own, sums)
	}
}

func (p Piece) other() place {
	if p.Direct {
		return peerArray
	}
	return packed
}

// fit sets the most bytes in a tile, and how the kernel cuts that up in turn.
func (b *Box) fit(bytes int, kernel transpose.Tiles) {
	if bytes != b.tileBytes || kernel != b.kernel {
		b.tileBytes, b.kernel, b.tiles, b.copies = bytes, kernel, [2]*tiling{}, nil
	}
}

func (b *Box) copy(to, from []byte, kind copyKind, p Piece) {
	t := b.tiling(kind.sending)
	for lo := p.Lo; lo < p.Hi; {
		var corner [places]int
		items := b.items
		if kind.shape = wholeBox; p.Hi-p.Lo < items {
			corner, kind.shape, items = t.locate(lo)
		}
		corner[ownArray], corner[packed], lo = corner[ownArray]+b.start, lo-p.Lo, lo+items
		b.plan(t, kind).Copy(to[corner[kind.to]*b.width:], from[corner[kind.from]*b.width:])
	}
}

// plan returns the kernel for a kind of piece.
func (b *Box) plan(t *tiling, kind copyKind) *transpose.Plan {
	for i := range b.copies {
		if b.copies[i].copyKind == kind {
			return b.copies[i].plan
		}
	}
	b.copies = append(b.copies, boxCopy{kind, b.planCopy(t, kind)})
	return b.copies[len(b.copies)-1].plan
}

func (b *Box) planCopy(t *tiling, kind copyKind) *transpose.Plan {
	axes := make([]transpose.Axis, len(t.axes))
	dense, whole := 1, 1
	for i, x := range slices.Backward(t.axes) {
		strides := [...]int{ownArray: x.Own, peerArray: x.Peer, packed: dense, packedBox: whole}
		axes[i] = transpose.Axis{Len: t.extent(i, kind.shape), Dst: strides[kind.to] * b.width, Src: strides[kind.from] * b.width}
		dense, whole = dense*axes[i].Len, whole*x.Len
	}
	return transpose.New(b.width, axes, transpose.Options{Level: b.level, Footprint: kind.footprint, Tiles: b.kernel})
}

func (b *Box) tiling(sending bool) *tiling {
	t := &b.tiles[0]
	if sending {
		t = &b.tiles[1]
	}
	if *t == nil {
		*t = newTiling(b.axes, sending, b.tileBytes/b.width)
	}
	return *t
}

// destinationRun returns how many of the box's bytes adjoin in the array that it goes to.
func (b *Box) destinationRun(sending bool) int {
	stride := ownStride
	if sending {
		stride = peerStride
	}
	// Strides differ between axes, so at most one continues a run.
	for run := 1; ; {
		i := slices.IndexFunc(b.axes, func(x Axis) bool { return stride(x) == run })
		if i < 0 {
			return run * b.width
		}
		run *= b.axes[i].Len
	}
}

func (b *Box) itemWidth() int { return b.width }
func (b *Box) inRowEnds() int { return 0 }

func (b *Box) span() (lo, hi int, ok bool) { return b.start, b.start + lastOffset(b.axes) + 1, true }

// lastOffset returns how far a box's last item is from its first, in this rank's array.
func lastOffset(axes []Axis) (n int) {
	for _, x := range axes {
		n += (x.Len - 1) * x.Own
	}
	return n
}

func (b *Box) dense(sending bool) (int, bool) {
	return b.start, isDense(b.tiling(sending).axes, ownStride)
}

func (b *Box) cut(lo, limit int, sending bool) int {
	if lo == 0 && b.items <= limit {
		return b.items
	}
	hi := lo
	for hi < b.items {
		_, _, items := b.tiling(sending).locate(hi)
		if hi > lo && hi+items-lo > limit {
			break
		}
		hi += items
	}
	return hi
}
