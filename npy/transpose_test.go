package npy_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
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
