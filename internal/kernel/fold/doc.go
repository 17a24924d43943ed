// Package fold combines groups of an array's items in place, which is the inner loop of a gather-scatter.
// [Vectorized] gives the same arithmetic to the reductions of whole arrays.
//
// A [Builder] takes the groups in order of their last member. It joins those that lie side by side into runs,
// which vector instructions can take, and cuts the sequence into tiles that fit the first-level cache.
// Within a tile, groups of one size and run length form a batch, which is one loop without branches.
// So a pass visits the array once, in order, and prefetches the next tile as it goes.
//
// Members are combined from first to last, or in ascending order of value if the [Op] is sorted. Every level
// gives the same bits, except that where different NaNs meet, which of them survives is not fixed.
package fold

//go:generate go run -C ../_asm ./fold -pkg fold -out ../fold/kernels_amd64.s -stubs ../fold/kernels_amd64.go
