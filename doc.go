// Package riffle moves data between the ranks of a parallel numerical program. The same binary runs on
// goroutines with nothing installed, or across a cluster under mpirun.
//
// This package starts the ranks ([Main], [Run]) and holds what every program needs: communicators,
// small collectives and shared memory. The rest is in packages of its own:
//
//   - [github.com/riffle-go/riffle/grid]: dense arrays, their transposes and their halos
//   - [github.com/riffle-go/riffle/fft]: Fourier, cosine and sine transforms of those arrays
//   - [github.com/riffle-go/riffle/route]: any item to any rank, and back
//   - [github.com/riffle-go/riffle/gs]: gather-scatter over shared ids
//   - [github.com/riffle-go/riffle/blocksparse]: block-sparse matrices and their product
//   - [github.com/riffle-go/riffle/npy] and [github.com/riffle-go/riffle/mtx]: NumPy and Matrix Market files
//   - [github.com/riffle-go/riffle/schedule]: the pairing of ranks in rounds
//
// # Rules
//
// A call marked collective must be made by every rank of its [Comm], in the same order. A Comm and its plans
// belong to one goroutine. Elements may be of any type that holds no pointers.
//
// # Errors
//
// A bad or mismatched argument to a call that plans or allocates is an error on every rank, and the Comm
// stays usable. Any other fault fails the whole world for good: a bad buffer, ranks that make different
// calls, a deadlock, a rank that panics, returns an error or returns early, or a cancelled context. Each wait
// then ends with an error that names the culprit. A rank that is merely slow is no error.
package riffle
