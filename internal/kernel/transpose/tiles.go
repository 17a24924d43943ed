package transpose

// chooseTiles sets the tile's size and the band.
func (p *Plan) chooseTiles(t Tiles) {
	// Where lines hold whole items, tiles are whole lines, and so whole blocks.
	unit := 1
	if line%p.width == 0 {
		unit = line / p.width
	}
	items := func(bytes int) int { return max(bytes/p.width/unit, 1) * unit }

	run, area := p.runBytes(), tileBytes
	if t&LongRuns != 0 {
		run = max(run, outOfPhaseRun)
	}
	if t&SmallTiles != 0 {
		area = minTileBytes
	}
	p.tileA = items(run)
	if p.thin == 0 && p.b.Len*p.tileA*p.width < minTileBytes {
		p.tileA = max(p.tileA, items(thinTileBytes/p.b.Len))
	}
	// A short remainder is not worth a pass of its own.
	if p.a.Len <= p.tileA+p.tileA/2 || p.staged && p.dense() {
		p.tileA = p.a.Len
	}
	for p.staged && p.stageStride()*p.side > stageBytes {
		p.tileA = (p.tileA - 1) / unit * unit
	}
	p.tileB = items(area / p.tileA)
	if p.thin > 0 {
		p.fitSharedTile(unit)
	}
	if p.staged {
		p.tileB = min(p.tileB, stageBytes/p.stageStride()/p.side*p.side)
	}
	p.band = max(bandBytes/p.width/p.tileB, 1) * p.tileB
}

// runBytes returns how much of each destination row a tile should cover.
func (p *Plan) runBytes() int {
	switch {
	case p.stream && !p.inPhase:
		return outOfPhaseRun
	case p.staged:
		return streamRun
	case (p.side > 1 || p.word > 0 || p.touch) && !p.crowded():
		return spreadRun
	default:
		return max(cachedRun, cacheWays*p.width)
	}
}
