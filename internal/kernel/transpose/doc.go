// Package transpose copies a strided N-d box of items, which is the inner loop of every transpose.
//
// Runs of a line or more that are contiguous on both sides are copied one after another, and [Ends] does
// the same for short ones. Any other box is reduced to a plane and a list of outer axes. In the plane,
// axis a is the one that runs fastest in the destination, and b is the one that runs fastest in the source
// among the rest. The plane is cut into tiles of a few KiB, and the kernel that moves one tile prefetches
// the next. Items of 1, 2, 4, 8 and 16 bytes go by square blocks, and others one by one.
//
// A large destination is written by streaming stores, which spare the read of each line but are only
// fast for whole lines. A tile that is not made of whole lines is transposed into a stage on the stack
// and streamed from there, with the cuts between tiles moved to line boundaries row by row.
//
// No byte outside the box is read or written. Bytes inside it may be written twice, so source and
// destination must not overlap.
package transpose

//go:generate go run -C ../_asm ./transpose -pkg transpose -out ../transpose/kernels_amd64.s -stubs ../transpose/kernels_amd64.go
