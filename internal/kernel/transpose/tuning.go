package transpose

// The machine, in bytes unless it says otherwise.
const (
	line        = 64
	minVector   = 16
	cacheWays   = 8        // lines that one first-level set holds, at the least
	aliasStride = 1024     // rows a multiple of this apart fall into at most four first-level sets
	setSpan     = 64 << 10 // lines this far apart share a second-level set
)

// Tuning, in bytes unless it says otherwise. BenchmarkTwoRanks shows the effect.
const (
	tileBytes     = 16 << 10 // also the prefetch distance
	minTileBytes  = 4 << 10  // a tile that axis b keeps smaller than this grows along a,
	thinTileBytes = 8 << 10  // to this size
	bandBytes     = 4 << 10  // of each source row

	// How much of each destination row a tile covers. A longer run reads more source rows at once, which
	// crowd the cache when their stride is a power of two. A tile whose rows are out of phase transposes
	// an extra line of each, so it needs a longer run to pay. A run is at least two lines.
	cachedRun     = 128
	spreadRun     = 256 // where the rows do not crowd
	streamRun     = 256
	outOfPhaseRun = 512

	// A stage must hold a thin tile that is half as long again, and a block's rows of the longest dense run.
	stageBytes = 24 << 10

	minStreamRow  = 256 // shorter rows are mostly part-lines
	minAlignedRow = 512 // shorter source rows do not repay the extra block that aligns their loads
	maxDenseRow   = 256 // adjoining rows up to this long are streamed as one

	// The ends of streamed rows are prefetched this many rows ahead, where their phase is the same again.
	edgeRowsAhead = 16
	// How far ahead runs are prefetched. Short ones cost little but their misses; for them it counts whole lines.
	runsAhead, shortRunsAhead = 8 << 10, 16 << 10
	minColdBox                = 32 << 10 // a smaller straight copy is over before a prefetch could pay

	maxSharedRows = 256 // rows of a tile whose lines are shared with the next tiles
	minInner      = 8   // items; a shorter axis is not worth an inner loop
)
