// Package index gathers and scatters the items at listed positions of an array.
//
// A [List] keeps its positions in the cheapest form that they allow: a run, a mark for each position
// if they ascend and lie close together, or 32-bit numbers. Marked items move a vector at a time, and get
// numbers too once they have a width that no vector kernel suits.
// No byte of an item that is not listed is read or written.
package index

//go:generate go run -C ../_asm ./index -pkg index -out ../index/kernels_amd64.s -stubs ../index/kernels_amd64.go
