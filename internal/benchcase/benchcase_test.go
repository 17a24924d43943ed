package benchcase

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
)

func TestRunOnAnyRankCount(t *testing.T) {
	cases := []Case{
		{Pattern: "transpose", Shape: Shape{16, 21, 41}, Element: Complex128, Memory: Alloc},
		{Pattern: "transpose", Shape: Shape{3, 2}, Element: Float32, Memory: Alloc},
		{Pattern: "transpose", Shape: Shape{33, 17}, Element: Float64, Memory: Slices},
		{Pattern: "transpose", Shape: Shape{4, 5, 2, 3}, Element: Complex64, Memory: Slices},
		{Pattern: "inplace", Shape: Shape{16, 21, 3}, Element: Float32, Memory: Alloc},
		{Pattern: "halo", Shape: Shape{4, 5, 6}, Element: Float64, Params: Params{"width": 3, "fields": 2}},
		{Pattern: "halo", Shape: Shape{4, 5, 6}, Element: Float64, Params: Params{"width": 1, "fields": 1, "axis": 2}},
	}
	collectives := slices.DeleteFunc(collectivePattern().Standard, func(k Case) bool { return k.Shape[0] > 1000 })
	cases = slices.Concat(cases, collectives, smallRouteCases(), smallGSCases())
	for _, ranks := range []int{1, 2, 5} {
		for _, k := range cases {
			t.Run(fmt.Sprintf("%v on %d", k, ranks), func(t *testing.T) {
				results := make([]Result, ranks)
				err := riffle.Run(t.Context(), ranks, func(c *riffle.Comm) (err error) {
					results[c.Rank()], err = Run(c, k, Effort{MinReps: 2})
					return err
				})
				if err != nil {
					t.Fatal(err)
				}
				if len(slices.Compact(results)) != 1 {
					t.Errorf("ranks disagree: %v", results)
				}
			})
		}
	}
}

func TestRunNamesWhatIsWrong(t *testing.T) {
	for want, k := range map[string]Case{
		`pattern is "shuffle"`:   {Pattern: "shuffle"},
		"shape has 1 axes":       {Pattern: "transpose", Shape: Shape{8}, Element: Float64},
		`element type is "int8"`: {Pattern: "transpose", Shape: Shape{8, 8}, Element: "int8"},
		`no parameter "strid"`:   {Pattern: "route", Params: Params{"strid": 3}},
		"stride is 0":            {Pattern: "route", Shape: Shape{8}, Element: Float64},
	} {
		err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
			_, err := Run(c, k, Effort{})
			return err
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want %s", err, want)
		}
	}
}

func TestRepetitionLastsAsLongAsItsSlowestRank(t *testing.T) {
	const delay = 2 * time.Millisecond
	err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		got, err := operation{func() {}, func() error {
			time.Sleep(time.Duration(c.Rank()) * delay)
			return nil
		}}.repeat(c, 3)
		if got < delay {
			t.Errorf("rank %d measured %v, want at least %v", c.Rank(), got, delay)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestMisplacedSeesWrongAndStaleValues(t *testing.T) {
	// Columns 1 and 2 of a 2x3 matrix that holds 10 to 15.
	for _, test := range []struct {
		slab        []float64
		epoch, want int
	}{
		{[]float64{11, 14, 12, 15}, 10, 0},
		{[]float64{11, 12, 14, 15}, 10, 2},
		{[]float64{11, 14, 12, 15}, 11, 4},
	} {
		if got := misplaced(test.slab, Shape{2, 3}, 1, test.epoch, float64Sequence); got != test.want {
			t.Errorf("%v at epoch %d: %d wrong, want %d", test.slab, test.epoch, got, test.want)
		}
	}
}

func TestMedian(t *testing.T) {
	if got := Median([]float64{9, 1, 2}); got != 2 {
		t.Errorf("median of three is %v, want 2", got)
	}
	if got := Median([]float64{9, 1, 2, 4}); got != 3 {
		t.Errorf("median of four is %v, want 3", got)
	}
}

func TestParseShape(t *testing.T) {
	if shape, err := ParseShape("190x170x150"); err != nil || shape.String() != "190x170x150" {
		t.Errorf("got %v, %v", shape, err)
	}
	for _, text := range []string{"", "8x", "8x0", "8,8"} {
		if _, err := ParseShape(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
