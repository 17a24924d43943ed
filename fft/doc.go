// Package fft computes discrete Fourier, cosine and sine transforms of distributed arrays.
//
// On a Fourier axis of n points, the forward transform is
//
//	U[k] = Σ u[j]·exp(-2πi·jk/n)
//
// and the inverse has the other sign and a factor of 1/n, as in NumPy. The cosine and sine kinds are SciPy's.
// Any length takes O(n log n) time.
//
// A [Plan] takes its input in any [grid.Layout]. The spectrum is left where the last axis was transformed, in the layout that
// [Plan.Spectrum] returns, unless [Into] names another. Its axes are the input's, so code that goes through
// [grid.Layout.Points] and [Plan.Wavenumbers] need not know how it is spread.
//
// Errors and statistics call all three constructors "fft.New".
//
// For a given layout and instruction set the result has the same bits on every run, method and transport,
// unless the compression is lossy.
package fft
