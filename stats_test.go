package riffle_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/mtx"
	"github.com/riffle-go/riffle/npy"
	"github.com/riffle-go/riffle/route"
)

// Whatever plans a pattern is built on, it has one entry, and what some rank sends another receives.
func TestEveryPatternIsMeasuredUnderItsName(t *testing.T) {
	// The plans and the calls that each of patterns makes.
	want := map[string][2]int64{"transpose": {2, 8}, "in place": {1, 4}, "halo": {1, 4}, "route": {1, 8}, "gs": {1, 2}, "multiply": {0, 2}, "fft": {1, 2}}
	for _, name := range patternNames() {
		Each(t, 3, func(c *riffle.Comm) error {
			plain := patterns[name](c)
			if stats.Of((*world.Comm)(c)) != nil {
				return fmt.Errorf("%s has a meter that nobody asked for", name)
			}
			start := time.Now()
			measured := patterns[name](c, riffle.Named(name), riffle.Measured())
			own, elapsed := stats.Of((*world.Comm)(c)).Totals()[0].Total, time.Since(start)
			summary := Must(riffle.Summarize(c))
			all := summary[0].Total
			if len(summary) != 1 || summary[0].Name != name || summary[0].Ranks != 3 || [2]int64{own.Plans, own.Calls} != want[name] ||
				all.Sent == 0 || all.Sent != all.Received || all.Messages == 0 || all.SetUpMessages == 0 ||
				own.SetUp+own.Pack+own.Copy+own.Wait+own.Unpack+own.Compute > elapsed {
				return fmt.Errorf("after %v, want %v plans and calls in\n%v", elapsed, want[name], summary)
			}
			return sameBits(name, measured, plain)
		})
	}
}

// A method changes how the items travel, and so only how many of them are packed.
func TestMethodsMoveTheSameBytes(t *testing.T) {
	Check(Topologies[2].Run(t.Context(), 3, func(c *riffle.Comm) error {
		for _, name := range patternNames() {
			var want []int64
			for _, method := range riffle.Methods() {
				label := fmt.Sprint(name, " by ", method)
				patterns[name](c, method, riffle.Named(label), riffle.Measured())
				totals := stats.Of((*world.Comm)(c)).Totals()
				s := totals[slices.IndexFunc(totals, func(s riffle.Spread) bool { return s.Name == label })]
				f := s.Total
				got := []int64{f.Calls, f.Neighbours, f.Sent, f.Received, f.Kept}
				if want == nil {
					want = got
				}
				if !slices.Equal(got, want) || s.Method != method.String() ||
					f.Compressed != f.Packed || f.Packed > f.Sent || method != riffle.Auto && f.Packed != f.Sent {
					t.Errorf("rank %d has %v, want %v, in\n%v", c.Rank(), got, want, s)
				}
			}
		}
		return nil
	}))
}

func TestCallsWithoutAPlanAreInTheSummary(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	Each(t, 2, func(c *riffle.Comm) error {
		l, m := Must(grid.New(c, []int{10})), Must(blocksparse.New(c, []int{1, 1}, []int{1, 1}))
		riffle.MeasureAll(c)
		local := make([]float64, l.Len())
		Check(cmp.Or(c.Barrier(), grid.Gather(l, make([]float64, 10), local, 0), npy.Write(path, l, local)))
		f := Must(npy.Open(c, path))
		Check(cmp.Or(npy.Read(f, l, local), f.Close(), mtx.Write(path, m)))
		Must(mtx.Read(c, path))
		_, _, err := route.Number(c, []int{c.Rank()}, 1)
		var got []string
		for _, s := range Must(riffle.Summarize(c)) {
			if s.Name != "npy.Open" && (s.Min.Calls != 1 || s.Max.Calls != 1) || s.Total.Messages == 0 || s.Total.Wait == 0 {
				return fmt.Errorf("want one call with messages and waiting in %v", s)
			}
			got = append(got, s.Name)
		}
		return cmp.Or(err, Equal("the names", got, []string{"grid.Gather", "mtx.Read", "mtx.Write", "npy.Open", "npy.Read", "npy.Write", "riffle.Barrier", "route.Number"}))
	})
}

func TestUnmeasuredPlanHasNoSpread(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		plan, _, _ := cube(c, 4, []riffle.Option{riffle.Measured(), riffle.Named("x")}[c.Rank():])
		_, err := riffle.SpreadOf(c, plan.Stats())
		return cmp.Or(refused(err, "rank 1: the plan is not measured"), c.Barrier())
	})
}

func TestStatsVariable(t *testing.T) {
	for setting, want := range map[string]bool{"on": true, "1": true, "off": false, "": false} {
		t.Setenv("RIFFLE_STATS", setting)
		Check(riffle.Run(t.Context(), 1, func(c *riffle.Comm) error {
			if plan, _, _ := cube(c, 4, nil); plan.Stats().Measured != want {
				t.Errorf("with %q, Measured is not %v", setting, want)
			}
			return nil
		}))
	}
	t.Setenv("RIFFLE_STATS", "yes please")
	if err := riffle.Run(t.Context(), 1, nil); err == nil || !strings.Contains(err.Error(), "want on or off") {
		t.Errorf("the error is %v", err)
	}
}
