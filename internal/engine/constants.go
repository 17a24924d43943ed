package engine

import "time"

const (
	// eagerLimit is the most bytes that go to a near rank inside a note. Two more copies
	// of that much cost less than waiting for the peer to be ready and then to be done.
	eagerLimit = 1 << 10
	// chunkSize is a chunk's bytes: a few of them fit in a core's second-level cache. A rank makes at most mostChunks.
	chunkSize, mostChunks = 256 << 10, 16
	// mostUnasked chunks go to ranks that may not have begun the call. Those may be in an earlier one, which needs the rest.
	mostUnasked = mostChunks / 2
	// claimedChunk is the most bytes of a traded chunk that are fetched all at once, before they are unpacked.
	claimedChunk = 64 << 10
	// chunksInFlight is how far a sender may run ahead of its receiver.
	chunksInFlight = 4
	// notesInFlight is the same for a box that streams to another node.
	notesInFlight = 8
	// sweepBytes is how much of a scattered array one round covers. It stays in the second-level cache.
	sweepBytes = 256 << 10
	// leastPushedRun is the fewest adjoining bytes at which senders seldom write near one another.
	leastPushedRun = 256
	// smallArrays is the most bytes of a halo's fields that a core keeps largely to itself.
	smallArrays = 2 << 20
	// pollsForReady is how long a halo's own copies wait for the peers: a few trips between cores.
	pollsForReady = 100
	// localPiece is the bytes that pass at a time between two scattered selections on one rank.
	localPiece = 16 << 10
	// leastPiece is the fewest bytes that are worth a round's overhead in one lane.
	leastPiece = 1 << 10
	// leastScratch is the smallest cap on scratch memory, and leastSegment what a neighbour gets however many there are.
	leastScratch, leastSegment = 16 << 10, 256
	// A slot for PutSignal holds a link's items at usualWidth bytes each, within a limit for one and for all.
	usualWidth, largestSlot, allSlots = 32, 1 << 20, 4 << 20
	// maxBundlePart is the most bytes in one of the crystal router's messages.
	maxBundlePart = 1 << 20
	// A trial takes about trialTime, within limits on its calls. A race has some heats of them, and
	// the first candidate is beaten only by one part in clearLead.
	trialTime             = 2 * time.Millisecond
	leastCalls, mostCalls = 3, 41
	heats, clearLead      = 5, 32
	// pairingReach is how far down a list of boxes to look for the other end of a box's rows.
	pairingReach = 32
	// cachedRows is the most rows whose ends are not worth prefetching.
	cachedRows = 2048
	// denseRanks is the most ranks on which a note to each is cheaper than receipts and a barrier.
	denseRanks = 16
)
