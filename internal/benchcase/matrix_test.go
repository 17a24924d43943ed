package benchcase_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/benchcase"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestMatrixIsOneCallsTraffic(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		// Each rank has half of the cube, and keeps half of that.
		sent := Must(benchcase.Matrix(c, benchcase.Case{Pattern: "transpose", Shape: benchcase.Shape{8, 8, 8}, Element: benchcase.Float64}))
		return Equal("the matrix", slices.Concat(sent...), []int64{0, 8 * 8 * 8 * 8 / 4, 8 * 8 * 8 * 8 / 4, 0})
	})
}

func TestEveryPatternHasTraffic(t *testing.T) {
	if testing.Short() {
		t.Skip("the cases are not small")
	}
	err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		for _, p := range benchcase.Patterns() {
			if sent := Must(benchcase.Matrix(c, p.Quick[0])); sent[0][1] == 0 || sent[1][0] == 0 || sent[0][0] != 0 {
				return fmt.Errorf("%s sends %v", p.Name, sent)
			}
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
