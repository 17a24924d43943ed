package fold

const (
	// tileItems of 8 bytes, and the lines that their groups reach back to, fit the first-level cache.
	tileItems = 2048
	// maxRun items of 8 bytes fill two of the widest vectors.
	maxRun = 16
	// A run shorter than leastRun saves less than one more batch costs.
	leastRun = 3
	// longestCall bounds the batches in one call of assembly, which cannot be preempted.
	longestCall = 128
	// leastPrefetching is the fewest runs in a tile that show that most of the next tile will be needed.
	leastPrefetching = tileItems / 32
)
