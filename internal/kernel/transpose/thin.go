package transpose

// hoistSharers moves to the front the outer axes to loop over within each tile, and counts them.
//
// A plane with a side shorter than a line shares its lines with its neighbours along some third axis.
// Taken one whole plane after another, each would fetch those lines from memory again.
func (p *Plan) hoistSharers() int {
	thinA, thinB := p.a.Len*p.a.Dst < line, p.b.Len*p.b.Src < line
	n := 0
	for i, x := range p.outer {
		if thinA && x.Dst < min(line, p.b.Dst) || thinB && x.Src < min(line, p.a.Src) {
			copy(p.outer[n+1:], p.outer[n:i])
			p.outer[n] = x
			n++
		}
	}
	return n
}

// fitSharedTile sizes the long side of a tile whose lines must stay cached for its sharers.
func (p *Plan) fitSharedTile(unit int) {
	if p.b.Len*p.b.Src < line {
		p.tileA = max(p.tileA, min(p.a.Len, cachedRows(p.a.Src), thinTileBytes/(p.b.Len*p.width)/unit*unit))
	} else {
		p.tileB = min(p.tileB, max(cachedRows(p.b.Dst), p.side))
	}
}

// cachedRows returns how many lines, stride bytes apart, the second-level cache surely holds. It is a
// power of two.
func cachedRows(stride int) int {
	stride |= setSpan
	return min(cacheWays*setSpan/(stride&-stride), maxSharedRows)
}
