package blocksparse_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/ranktest"
)

// corner is a product of m x k and k x n blocks of one size, with about perRow in each row of both.
type corner struct {
	m, k, n, size, perRow int
	ranks                 int
	form                  string // random, banded, or banded and then transposed or filtered
}

// BenchmarkCorners times what the cases in bench/ leave out.
func BenchmarkCorners(b *testing.B) {
	timeCorners(b, []corner{
		{200000, 200000, 200000, 1, 5, 2, "random"},
		{4000, 4000, 4000, 1, 60, 2, "random"},
		{100000, 100000, 100000, 1, 11, 2, "banded"},
		{100000, 100000, 100000, 1, 11, 2, "transposed"},
		{50000, 50000, 50000, 3, 3, 2, "random"},
		{10000, 10000, 10000, 6, 11, 2, "banded"},
		{10000, 10000, 10000, 6, 11, 2, "filtered"},
		{5000, 5000, 5000, 13, 2, 2, "random"},
		{1000, 1000, 1000, 23, 11, 2, "banded"},
		{20000, 10, 10, 8, 5, 2, "random"},
		{10, 20000, 10, 8, 5000, 2, "random"},
		{2, 2, 2, 1000, 3, 2, "banded"},
		{308, 308, 308, 13, 31, 1, "random"},
		{308, 308, 308, 13, 31, 2, "random"},
		{308, 308, 308, 13, 31, 3, "random"},
		{308, 308, 308, 13, 31, 8, "random"},
		{308, 308, 308, 13, 31, 64, "random"},
	})
}

// BenchmarkGrowth times a product, and one ten times as large.
func BenchmarkGrowth(b *testing.B) {
	timeCorners(b, []corner{{20000, 20000, 20000, 6, 11, 2, "banded"}, {200000, 200000, 200000, 6, 11, 2, "banded"}})
}

func timeCorners(b *testing.B, corners []corner) {
	for _, k := range corners {
		b.Run(fmt.Sprintf("%dx%dx%d,size=%d,row=%d,%s,ranks=%d", k.m, k.k, k.n, k.size, k.perRow, k.form, k.ranks), func(b *testing.B) {
			options := map[string][]riffle.Option{"transposed": {blocksparse.TransposeB()}, "filtered": {blocksparse.Filter(1e-9)}}[k.form]
			check(riffle.Run(b.Context(), k.ranks, func(c *riffle.Comm) error {
				x, y := k.operand(c, k.m, k.k), k.operand(c, k.k, k.n)
				product := must(blocksparse.New(c, x.RowSizes(), y.ColSizes()))
				var flops int64
				ranktest.Loop(b, c, func() (err error) {
					product.Clear()
					flops, err = blocksparse.Multiply(product, 1, x, y, 0, options...)
					return err
				})
				if c.Rank() == 0 {
					rate := float64(flops) * float64(b.N) / float64(b.Elapsed())
					b.ReportMetric(rate, "GFLOP/s")
					b.ReportMetric(float64(2*k.size*k.size*k.size)/rate, "ns/product")
				}
				return nil
			}))
		})
	}
}

func (k corner) operand(c *riffle.Comm, rows, cols int) *blocksparse.Matrix {
	if k.form != "random" {
		return banded(c, rows, k.size, k.perRow/2)
	}
	m := must(blocksparse.New(c, slices.Repeat([]int{k.size}, rows), slices.Repeat([]int{k.size}, cols)))
	r, full := rand.New(rand.NewPCG(uint64(rows), uint64(cols))), slices.Repeat([]float64{1}, k.size*k.size)
	for i := range rows {
		for range min(k.perRow, cols) {
			if j := r.IntN(cols); m.Owns(i, j) {
				check(m.Put(i, j, full))
			}
		}
	}
	return m
}
