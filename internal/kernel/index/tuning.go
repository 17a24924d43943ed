package index

const (
	line = 64 // bytes in a cache line

	// Marks pay if at least one position in this many is listed.
	markSparsity = 5
	// stageBytes is how much is gathered in the first-level cache before it is streamed out.
	stageBytes = 16 << 10
	// prefetchAhead is how many positions on an unordered list prefetches.
	prefetchAhead = 128
	// batch is how many positions are decoded at a time.
	batch = 512
	// longestCall bounds the items in one call of assembly, which cannot be preempted.
	longestCall = 1 << 16
)
