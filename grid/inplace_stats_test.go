package grid_test

import (
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestInPlaceRoundsAreOneCall(t *testing.T) {
	const n = 1200 // more than one round's budget
	Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		from := Must(grid.New(c, []int{n, n}, grid.Whole(1)))
		p := Must(grid.NewInPlace[float64](Must(from.Pencil(0, grid.Order(1, 0))), from, riffle.Measured()))
		Check(p.Forward(make([]float64, p.Len())))
		s := p.Stats()
		return Equal("the calls and bytes", []int64{s.Calls, s.Sent, s.Received}, []int64{1, n * n * 8 / 4, n * n * 8 / 4})
	}))
}
