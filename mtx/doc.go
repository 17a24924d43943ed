// Package mtx reads and writes Matrix Market files as distributed block-sparse matrices.
//
// It reads coordinate and array files of real, integer or pattern entries that are general, symmetric or
// skew-symmetric. A path that ends in .gz is compressed. All ranks share the work on the text, a few MiB
// at a time, so none holds the whole matrix. Only rank 0 needs to see a file that is read, but all ranks
// must share the directory of one that is written.
package mtx
