package blocksparse

const (
	// A panel of B holds about panelBlocks blocks, within these bounds on its values. Small blocks need
	// the second-level cache, and large ones stream fast enough from the third.
	panelBlocks      = 2 << 10
	leastPanelValues = 48 << 10
	mostPanelValues  = 512 << 10
	// leastReuse is how many blocks of a panel should meet each block of A. It keeps the time linear in the products.
	leastReuse = 4
	// scanRatio is how many columns can be scanned in the time that it takes to sort one.
	scanRatio = 16

	// blockOverhead is a product's bookkeeping, as a length added to each of its sides.
	blockOverhead = 2
	// tickExcess is how far over its share of the work a tick may go, to spare blocks a move.
	tickExcess = 1.03
	// stintWork is how many multiplications are done between two looks at the messages in flight.
	stintWork = 1 << 24

	// scalarWork is how many of those a product of scalars is worth, and warmedRows how many rows of B are fetched together.
	scalarWork = 64
	warmedRows = 64

	// Shares of a machine's memory: what a multiply may fill, what a matrix may that is to be multiplied, and what is not worth counting.
	multiplyShare   = 0.8
	assembleShare   = 0.5
	negligibleShare = 1.0 / 64
	// indexValues is the memory of a block's place in the index, with room to grow, in values.
	indexValues = 6
	// mostIndexSlab is how many of those places share an allocation.
	mostIndexSlab = 1 << 19

	// Slabs double in size, from 1<<leastSlabBits values to 1<<mostSlabBits.
	leastSlabBits = 8
	mostSlabBits  = 20
	// Packing memory is given back once idleMultiplies in a row have used under 1/idleShare of it.
	idleMultiplies = 16
	idleShare      = 4
)
