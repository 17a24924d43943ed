package transpose

import (
	"math/bits"
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// Options say how a plan may run.
type Options struct {
	// Level is the highest instruction set to use.
	Level isa.Level
	// Footprint is how many bytes the whole operation writes into this core's last-level cache, of which this copy may be one part.
	// 0 means that dst is a cache-sized staging buffer that is read again at once, so it is never streamed.
	Footprint int
	Tiles     Tiles
}

// Tiles is a set of departures from the usual tiles, which may suit another machine better.
type Tiles uint8

// The departures.
const (
	LongRuns Tiles = 1 << iota // cover more of each destination row
	SmallTiles
)

// Plan is a prepared copy of one box. Running it does not change it.
type Plan struct {
	width int    // bytes an item; 1 in a straight plan
	a, b  Axis   // the plane; a.Len is 0 for an empty box
	outer []Axis // the other axes, innermost first
	thin  int    // how many of them are looped over within each tile

	tileA, tileB int // a tile's size in items
	band         int // how far along b the tiles go before the next step along a
	side         int // the side of the transposing kernel's block in items; 1 without such a kernel
	word         int // without blocks: the bytes that the assembly moves for an item, or 0
	vector       int // the widest usable register in bytes; 0 without assembly

	ahead Axis // for a straight plan: how many bytes beyond each row to prefetch
	last  Axis // the offsets of the box's last bytes

	straight bool // a is the bytes of a row that is contiguous on both sides
	stream   bool // use streaming stores
	staged   bool // tiles may go by way of a stage, to stream or to escape aliasing
	prefetch bool // prefetch the destination's ordinary stores
	touch    bool // see [move.touch]
	inPhase  bool // all of the plane's destination rows start at the same offset within a line
}

// New plans the copy of a box of items of width bytes, at least 1. The axes may come in any order and
// number, and have any length. New keeps no reference to them.
func New(width int, axes []Axis, o Options) *Plan {
	p := &Plan{vector: vectorBytes(o.Level), side: 1}
	if slices.ContainsFunc(axes, func(x Axis) bool { return x.Len == 0 }) {
		return p
	}
	var room [8]Axis
	width, rest := simplify(width, axes, room[:0])
	bytes := width
	p.last = Axis{Dst: width - 1, Src: width - 1}
	for _, x := range rest {
		bytes, p.last.Dst, p.last.Src = bytes*x.Len, p.last.Dst+(x.Len-1)*x.Dst, p.last.Src+(x.Len-1)*x.Src
	}
	large := p.vector > 0 && o.Footprint >= mem.LargeFootprint

	// Short rows that adjoin in the destination are better streamed together, as items.
	adjoin := len(rest) > 0 && rest[0].Dst == width
	p.straight = width >= minStreamRow || width >= line && (!large || !adjoin)
	if p.straight {
		p.width, p.a = 1, Axis{width, 1, 1}
	} else {
		p.width = width
		p.a, rest = takeFirst(rest)
	}
	slices.SortFunc(rest, bySource)
	p.b, rest = takeFirst(rest)
	p.inPhase = p.b.Dst%line == 0
	p.stream = large && p.streamable()
	p.prefetch = large || p.vector > 0 && o.Footprint >= mem.LargeFootprint/2 && !p.crowded()
	if !p.stream && o.Footprint > 0 {
		// An ordinary store reads its line too, so its order matters more than the loads'.
		slices.SortFunc(rest, byDestination)
	}
	p.outer = append([]Axis(nil), rest...)
	if p.straight {
		if p.stream || bytes >= minColdBox {
			p.chooseAhead()
		}
		return p
	}
	p.thin = p.hoistSharers()
	p.chooseKernel()
	p.staged = p.stream || p.aliased()
	p.touch = p.vector == 0 && o.Footprint >= mem.LargeFootprint/2 && p.square()
	p.chooseTiles(o.Tiles)
	return p
}

// streamable says whether most of the destination's lines are written whole.
func (p *Plan) streamable() bool {
	row := p.a.Len * p.width
	return p.a.Dst == p.width && (row >= minStreamRow || p.dense() && row*p.b.Len >= minStreamRow ||
		p.inPhase && row%line == 0)
}

// dense says whether the destination's rows are short and adjoin, so that a tile is one run there.
func (p *Plan) dense() bool {
	return p.b.Dst == p.a.Len*p.width && p.b.Dst <= maxDenseRow
}

// square says whether the plane's rows are contiguous on both sides.
func (p *Plan) square() bool { return p.a.Dst == p.width && p.b.Src == p.width }

// chooseKernel picks the largest transposing block that fits in the plane.
func (p *Plan) chooseKernel() {
	if !p.square() {
		return
	}
	if minVector%p.width != 0 {
		if p.vector > 0 && p.width <= line && min(p.a.Len, p.b.Len) >= minInner {
			p.word = 1 << bits.Len(uint(p.width-1))
		}
		return
	}
	least := minVector
	if p.width <= 2 {
		least = wordBytes
	}
	for bytes := max(p.vector, wordBytes); bytes >= least; bytes /= 2 {
		if side := bytes / p.width; side <= min(p.a.Len, p.b.Len) {
			p.side = side
			return
		}
	}
}

// aliased says whether plain Go would lose lines between visits: it comes back to each line many times,
// and these rows crowd into a few cache sets.
func (p *Plan) aliased() bool {
	plain := p.side*p.width < minVector && p.word == 0
	return plain && p.a.Dst == p.width && min(p.a.Len, p.b.Len) > cacheWays && (p.crowded() || p.side > 1 && p.b.Dst%aliasStride == 0)
}

// crowded says whether the source's rows fall into a few cache sets.
func (p *Plan) crowded() bool { return p.a.Src%aliasStride == 0 }
