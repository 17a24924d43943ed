package blocksparse_test

import (
	"math"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
)

// stream is the 48-bit generator of CP2K's regression tests for DBM.
type stream uint64

const streamMask = 1<<48 - 1

func newStream(row, rows, col, counter int) *stream {
	return new(((stream(row-1+col*rows)*stream(1+counter%65536)*2 + 1) ^ (3541<<12 | 1153<<24 | 2029<<36)) & streamMask)
}

func (s *stream) next() float64 {
	*s = *s * 33952834046453 & streamMask
	return float64(*s) / (streamMask + 1)
}

func regressionMatrix(c *riffle.Comm, sizes []int, sparsity float64, counter int) *blocksparse.Matrix {
	m, n, pattern := must(blocksparse.New(c, sizes, sizes)), len(sizes), newStream(7, 42, 3, counter)
	for e := -1; ; {
		if e += 1 + int(math.Log(pattern.next())/math.Log(sparsity)); e >= n*n {
			return m
		}
		if i, j := e/n, e%n; m.Owns(i, j) {
			block, values := must(m.Reserve(i, j)), newStream(i+1, n, j+1, counter)
			for at := range block {
				block[at%sizes[i]*sizes[j]+at/sizes[i]] = values.next()
			}
		}
	}
}

func TestCP2KChecksums(t *testing.T) {
	for _, k := range []struct {
		order          int
		cycle          []int
		sparsity, want float64
	}{
		{800, []int{13, 5, 24}, 0.05, 20978908949.261906},
		{80, []int{0, 1, 2, 3}, 0.5, 165599.60719889530},
		{400000, []int{4}, 0.99999, 1910924.8949438382},
	} {
		var sizes []int
		for left := k.order; left > 0; left -= sizes[len(sizes)-1] {
			sizes = append(sizes, min(left, k.cycle[len(sizes)%len(k.cycle)]))
		}
		for _, ranks := range []int{1, 6} {
			run(t, ranks, func(c *riffle.Comm) error {
				a, b := regressionMatrix(c, sizes, k.sparsity, 12341315), regressionMatrix(c, sizes, k.sparsity, 12341316)
				product := must(a.Like())
				must(blocksparse.Multiply(product, 1, a, b, 0, blocksparse.TransposeB()))
				return near("the checksum", must(product.Checksum()), k.want, 5e-14)
			})
		}
	}
}
