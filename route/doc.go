// Package route sends any item to any rank, and back. It serves particle migration, mesh partitioning,
// parallel sorting and asking an owner for values.
//
// A [Plan] is made from a destination rank for each of this rank's items. What reaches a rank is in arrival order:
// by source rank, and then by position on that rank. That order never depends on timing or on the method. The items fill
// slots 0, 1, 2, ... in it or, with [DestIDs] or [FromGlobal], land in the slots that their senders chose:
//
//	Forward: arrived[slot of i] = items[i]     where several share a slot, the last in arrival order wins
//	Reverse: items[i] = arrived[slot of i]     where several share a slot, each gets its value
//
// An item is stride consecutive elements of any type that holds no pointers. One route serves every type and stride.
//
// The functions that move data are collective, and all ranks pass the same type and stride. They take any slices that are
// long enough, and leave the source, and slots that nobody fills, as they are. No destination may overlap a source.
// Repeating one allocates nothing.
package route
