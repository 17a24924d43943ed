package riffle_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func bigSum[T riffle.Float](values []T) *big.Float {
	sum := new(big.Float).SetPrec(2300)
	for _, v := range values {
		sum.Add(sum, big.NewFloat(float64(v)))
	}
	return sum
}

func checkExact[T riffle.Float](t *testing.T, values []T, want T) {
	t.Helper()
	for _, ranks := range []int{1, 3} {
		err := riffle.Run(t.Context(), ranks, func(c *riffle.Comm) error {
			var mine, negated, signs []T
			for i := c.Rank(); i < len(values); i += ranks {
				mine, negated, signs = append(mine, values[i]), append(negated, -values[i]), append(signs, -1)
			}
			sum, dot := Must(riffle.ExactSum(c, mine)), Must(riffle.ExactDot(c, negated, signs))
			if got := fmt.Sprint(sum, dot); got != fmt.Sprint(want, want) {
				return fmt.Errorf("the sum and dot product are %s, want %v", got, want)
			}
			return nil
		})
		if err != nil {
			t.Errorf("%v on %d ranks: %v", values[:min(4, len(values))], ranks, err)
		}
	}
}

func TestExactSumRoundsOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		doubles, singles := make([]float64, random.IntN(4000)), make([]float32, random.IntN(100))
		low, spread := random.IntN(2000)-1080, 1+random.IntN(90)
		for i := range doubles {
			doubles[i] = math.Ldexp(random.NormFloat64(), low+random.IntN(spread))
		}
		for i := range singles {
			singles[i] = float32(math.Ldexp(random.NormFloat64(), low/8-20+random.IntN(spread)/4))
		}
		double, _ := bigSum(doubles).Float64()
		single, _ := bigSum(singles).Float32()
		checkExact(t, doubles, double)
		checkExact(t, singles, single)
	}
}

func TestExactSumAtTheEdges(t *testing.T) {
	inf, most, least := math.Inf(1), math.MaxFloat64, math.SmallestNonzeroFloat64
	for _, row := range [][]float64{ // the sum, and then the terms
		{0},
		{1, 1e16, 1, -1e16},
		{1, 1, 0x1p-53},
		{1 + 0x1p-52, 1, 0x1p-53, least},
		{most, most, most, -most},
		{-inf, -most, -most},
		{least, most, least, -most},
		{inf, 1, inf},
		{-inf, 1, -inf},
		{math.NaN(), inf, -inf},
		{math.NaN(), 1, math.NaN()},
	} {
		checkExact(t, row[1:], row[0])
	}
	checkExact(t, []float32{1, 0x1p-24, 0x1p-100}, 1+0x1p-23)
}

func TestExactDotAllocatesNothing(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		x := make([]float64, 100)
		return NoAllocations(c, func() error {
			_, err := riffle.ExactDot(c, x, x)
			return err
		})
	})
}

func TestExactDotRefusesUnequalLengths(t *testing.T) {
	err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		_, err := riffle.ExactDot(c, make([]float32, 3), make([]float32, 3+c.Rank()))
		return err
	})
	if want := "riffle.ExactDot: rank 1: y has length 4, want 3"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func BenchmarkExactDot(b *testing.B) {
	x := make([]float64, 1<<16)
	for i := range x {
		x[i] = rand.NormFloat64()
	}
	b.SetBytes(int64(len(x))) // so MB/s is millions of terms a second
	Check(riffle.Run(b.Context(), 1, func(c *riffle.Comm) error {
		for b.Loop() {
			Must(riffle.ExactDot(c, x, x))
		}
		return nil
	}))
}
