package blocksparse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/mem"
)

// A column of blocks, each made by one entry, is multiplied by its transpose on a machine of 64 MiB.
func TestWhatWouldExhaustMemoryIsRefused(t *testing.T) {
	defer func(total func() int64) { mem.Total = total }(mem.Total)
	mem.Total = func() int64 { return 64 << 20 }
	for _, k := range []struct {
		blocks, size int
		want         string
	}{
		{500, 100, "the blocks need 0.04 GB"},
		{300, 100, "the matrices and their packed copies need"},
		{30, 100, "the product outgrows"},
		{1500, 1, "the product outgrows"},
	} {
		err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
			sizes := slices.Repeat([]int{k.size}, k.blocks)
			a, product := must(blocksparse.New(c, sizes, sizes[:1])), must(blocksparse.New(c, sizes, sizes))
			var entries []blocksparse.Entry
			for i := range k.blocks {
				entries = append(entries, blocksparse.Entry{Row: i * k.size, Value: 1})
			}
			if err := a.AssembleEntries(entries); err != nil {
				return err
			}
			_, err := blocksparse.Multiply(product, 1, a, a, 0, blocksparse.TransposeB())
			return err
		})
		if err == nil || !strings.Contains(err.Error(), k.want) {
			t.Errorf("%d blocks of %d: the error is %v, want %q", k.blocks, k.size, err, k.want)
		}
	}
}

// A machine may have room for more values than a 32-bit int counts.
func TestAmpleMemoryIsNotRefused(t *testing.T) {
	defer func(total func() int64) { mem.Total = total }(mem.Total)
	mem.Total = func() int64 { return 1 << 40 }
	if err := riffle.Run(t.Context(), 1, func(c *riffle.Comm) error {
		a := must(blocksparse.New(c, []int{1}, []int{1}))
		_, err := blocksparse.Multiply(a, 1, a, a, 0)
		return err
	}); err != nil {
		t.Error(err)
	}
}
