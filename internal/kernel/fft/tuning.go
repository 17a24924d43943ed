package fft

const (
	// maxOddRadix is the largest prime that is worth a butterfly, whose cost grows with its square, in place of a convolution.
	maxOddRadix = 61
	// halfSkew keeps the same row of the tile's two halves out of the same cache sets, in bytes.
	halfSkew = 9 * cacheLine
	// cacheWay is the stride at which rows share a set of the first-level cache.
	cacheWay = 4 << 10
	// tileBytes is the size of each half. Both halves, the next tile and the tables then fit in the first-level cache.
	tileBytes = 8 << 10
	// mixingTileBytes is for transforms with a mixing step, whose weights repay wider rows.
	mixingTileBytes = 16 << 10
	maxRowBytes     = 512
	// longLine is the length from which a lone line is folded. Its columns are taken about foldPoints points at a time,
	// and at least foldLines of them. It is a convolution if it has no factor of leastFold, or the other is too long.
	longLine   = 256
	foldPoints = 8 << 10
	foldLines  = 16
	leastFold  = 8
	// tilesAhead is how far prefetches lead. A tile starts with rows from all over it, so the very next one would come too late.
	tilesAhead = 2
)

// rowBytes returns the width of the tiles that a sheet of some width is cut into. A narrow last
// tile would prefetch too little of the next sheet, so they are as even as whole cache lines allow.
func rowBytes(ideal, sheet int) int {
	if sheet <= cacheLine {
		return sheet
	}
	lines, best := ceilDiv(sheet, cacheLine), min(max(ideal, cacheLine), maxRowBytes)/cacheLine
	if best > 1 && lines%best != 0 && lines%(best+1) == 0 {
		best++
	}
	return ceilDiv(lines, ceilDiv(lines, best)) * cacheLine
}
