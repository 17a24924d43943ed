package fft

// In bytes, unless they say otherwise.
const (
	cacheLine = 64
	// aliasStride is the least stride whose multiples fall into too few first-level cache sets.
	aliasStride = 1024
	// maxPlane is the most that two passes hand on through the cache, if they share their two axes: 512 x 512 points and padding.
	maxPlane = 5 << 20
	// nearBlock is the most for passes that span more axes. It is also the most that needs no prefetching.
	nearBlock = 512 << 10
	// thinAxis is the least length that fills the widest vector.
	thinAxis = 16
	// evenSlab is how many planes a rank needs before one more or fewer hardly matters.
	evenSlab = 8
)

// What a point costs in a leg, by which lanes are chosen. Full vectors in cache cost 100.
const (
	fullCost    = 100
	turnCost    = 40  // more, to transpose it on the way in or out
	stridedCost = 300 // more, to move it alone
	sweepCost   = 100 // more, if it goes through memory
	foldedCost  = 200 // instead, in a long line that is alone
	spilledCost = 250 // instead, in lines of over spilledLine points, whose tile outgrows the second-level cache
	spilledLine = 4096
	sheetCost   = 15000 // for each sheet, shared among its points
)

func blockLimit(axes int) int {
	if axes <= 2 {
		return maxPlane
	}
	return nearBlock
}
