package npy_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/npy"
)

// Each value spells its index. The limits give tiles of many shapes, and sometimes none that will do.
func TestTransposeByTilesAndWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	ranktest.Check(riffle.Run(t.Context(), 3, func(c *riffle.Comm) error {
		r := rand.New(rand.NewPCG(1, 2))
		for range 40 {
			shape := make([]int, 1+r.IntN(4))
			for axis := range shape {
				shape[axis] = 1 + r.IntN(11)
			}
			axes, l := r.Perm(len(shape)), ranktest.Must(grid.New(c, shape))
			values := make([]int32, l.Len())
			for at, index := range l.Points() {
				for axis, i := range index {
					values[at] += int32(i) << (4 * axis)
				}
			}
			ranktest.Check(npy.WriteAs(path, npy.Header{Dtype: npy.DtypeOf[int32](), Shape: shape, Fortran: r.IntN(2) == 0}, l, values))
			ranktest.Check(npy.Transpose(c, path, ranktest.Must(npy.Open(c, path)), axes, npy.Limits(64<<r.IntN(4), 8, 8<<r.IntN(4))))

			f := ranktest.Must(npy.Open(c, path))
			l = ranktest.Must(grid.New(c, f.Header().Shape))
			got, want := make([]int32, l.Len()), make([]int32, l.Len())
			for at, index := range l.Points() {
				for axis, i := range index {
					want[at] += int32(i) << (4 * axes[axis])
				}
			}
			ranktest.Check(errors.Join(npy.Read(f, l, got), ranktest.Equal(fmt.Sprint(shape, axes), got, want)))
			if err := npy.Transpose(c, path, f, append(axes[1:], len(axes))); err == nil || !strings.Contains(err.Error(), "want each of the") {
				return fmt.Errorf("a bad axis gives %q", fmt.Sprint(err))
			}
			ranktest.Check(f.Close())
		}
		return nil
	}))
}

// openSquare saves and opens n x n bytes.
func openSquare(c *riffle.Comm, path string, n int) *npy.File {
	l := ranktest.Must(grid.New(c, []int{n, n}))
	ranktest.Check(npy.Write(path, l, make([]uint8, l.Len())))
	return ranktest.Must(npy.Open(c, path))
}

func TestTransposeRefusesSyncOnSomeRanks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	ranktest.Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		f := openSquare(c, path, 4)
		err := npy.Transpose(c, path, f, []int{1, 0}, slices.Repeat([]npy.Option{npy.Sync()}, c.Rank())...)
		if !errors.Is(err, riffle.ErrMismatch) {
			return fmt.Errorf("the error is %q, want a mismatch", fmt.Sprint(err))
		}
		return f.Close()
	}))
}

func TestTransposeReportsEachRanksOwnProgress(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	ranktest.Check(riffle.Run(t.Context(), 3, func(c *riffle.Comm) error {
		var last float64
		progress := npy.Progress(func(done float64) { last = done })
		ranktest.Check(npy.Transpose(c, path, openSquare(c, path, 16), []int{1, 0}, npy.Limits(64, 8, 8), progress))
		if last != 1 {
			return fmt.Errorf("the progress ends at %v, want 1", last)
		}
		return nil
	}))
}
