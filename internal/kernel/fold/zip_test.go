package fold

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

// checkZip compares with the plain loop, on values that are drawn from a pool, in place and between guards.
func checkZip[T arith.Number](t *testing.T, pool ...T) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) (values []T) {
		for range n {
			values = append(values, pool[random.IntN(len(pool))])
		}
		return values
	}
	for op := arith.Sum; op <= arith.Max; op++ {
		plain, err := arith.For[T](op)
		if err != nil {
			continue // complex numbers have no order
		}
		for _, n := range []int{0, 1, 7, 8, 16, 17, 100, longestZip/mem.Sizeof[T]() + 21} {
			want, b := draw(n+2), mem.Bytes(draw(n))
			got := slices.Clone(want)
			plain.Apply(mem.Bytes(want[1:n+1]), mem.Bytes(want[1:]), b)
			Vectorized(isa.Best(), plain).Apply(mem.Bytes(got[1:n+1]), mem.Bytes(got[1:]), b)
			for i := range want {
				bothNaN := got[i] != got[i] && want[i] != want[i] //nolint:staticcheck,gocritic // true only of a NaN
				if !bothNaN && !slices.Equal(bytesOf(&got[i]), bytesOf(&want[i])) {
					t.Fatalf("%v of %d %T: value %d is %v, want %v", op, n, pool[0], i-1, got[i], want[i])
				}
			}
		}
	}
}

func TestVectorizedKeepsTheBits(t *testing.T) {
	minusZero, inf := math.Copysign(0, -1), math.Inf(1)
	checkZip(t, 0, minusZero, 0.1, -3, 1e300, 5e-324, inf, -inf, math.NaN())
	checkZip(t, 0, float32(minusZero), 0.1, -3, 1e38, float32(inf), float32(-inf), float32(math.NaN()))
	checkZip[complex64](t, 0, 1+2i, -0.3i)
	checkZip[complex128](t, 0, 1+2i, -0.3i)
	checkZip[int32](t, 0, -1, 7, math.MinInt32, math.MaxInt32)
	checkZip[int64](t, 0, -1, 7, math.MinInt64, math.MaxInt64)
	checkZip[int](t, 0, -1, 7, math.MinInt, math.MaxInt)
	checkZip[uint32](t, 0, 7, math.MaxUint32)
	checkZip[uint64](t, 0, 7, math.MaxUint64)
	checkZip[uint](t, 0, 7, math.MaxUint)
	checkZip[int8](t, 0, -1, 7)
}
