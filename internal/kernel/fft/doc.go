// Package fft transforms many lines of one length at once, which is the inner loop of every distributed FFT.
//
// Lines go through the cache a tile at a time. A row of the tile holds one point of each of its lines, so
// a vector holds one complex number from each of several lines, and all of its lanes do the same arithmetic.
// Real lines travel in twos, as the real and imaginary parts of a complex one. One that must not
// affect its neighbour is its own partner.
//
// A transform is a list of steps, each of which reads and writes rows that tables name. Permutations, the
// direction and zero padding are thus only a matter of tables, and three kinds of kernel serve every transform.
// Where lines lie side by side in memory, the first step reads the array and the last one writes it. Where each line
// lies in one run, transposing kernels fill and empty the tile. The steps also prefetch the next tile.
//
// A long line that is alone has no others to share a vector with, so it is folded into a sheet of short ones.
package fft

//go:generate go run -C ../_asm ./fft -pkg fft -out ../fft/kernels_amd64.s -stubs ../fft/kernels_amd64.go
