package gs

const (
	// leastStages are enough for an exchange within a node to end before the last.
	leastStages = 3
	// stageEntries of 8 bytes take a part of the second-level cache.
	stageEntries = 1 << 15
	// A store to a line that a peer has read waits for the peer to give it up. Up to fewBytes of slots are claimed back
	// in the background, once read. More are cleared before the next use, which takes whole lines several times faster.
	fewBytes = 32 << 10

	// A census starts with leastRoom for words and for spans, and its table grows at most by mostGrowth times at once.
	leastRoom, mostGrowth = 256, 16
	// A table of more than cachedRows is searched for lookAhead keys at a time.
	cachedRows, lookAhead = 1 << 13, 64
	// homeWords consecutive words have one home, so that a rank with clustered ids has few homes to ask.
	homeWords = 16
	// leastRound is how many overlaps a home may always report in one round.
	leastRound = 1 << 14
)
