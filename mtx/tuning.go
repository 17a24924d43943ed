package mtx

const (
	// bytesPerBlock is what each rank needs for a block row or column, whatever it holds, with room to work beside it.
	bytesPerBlock = 256
	// mostChunksAhead is how much text a rank may hold while others print earlier rows.
	mostChunksAhead = 8

	// Up to heldEntries wait to be assembled, if their blocks have over smallBlock values each and may come to riskyValues.
	// An entry that waits takes as much memory as a small block.
	heldEntries = 1 << 22
	smallBlock  = 16
	riskyValues = 1 << 29

	// GuessBlockSize looks at sampleBytes of a file, for blocks of up to largestGuess that its entries fill to leastFill.
	sampleBytes  = 1 << 20
	largestGuess = 32
	leastFill    = 0.7
)

// chunkBytes returns how much text each rank handles in a round.
func chunkBytes(ranks int) int { return max(32<<10, min(512<<10, 2<<20/ranks)) }
