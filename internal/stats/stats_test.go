package stats_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/gs"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

func TestMain(m *testing.M) {
	Programs{"bytes": checkBytes, "ring": func(c *riffle.Comm) error { return ring(c, 100, riffle.Named("ring")).Close() }}.Serve()
	m.Run()
}

// ring sends n numbers to the next rank, once.
func ring(c *riffle.Comm, n int, options ...riffle.Option) *route.Plan {
	dests := make([]int, n)
	for i := range dests {
		dests[i] = (c.Rank() + 1) % c.Size()
	}
	r := Must(route.New(c, dests, options...))
	Check(route.Forward(r, make([]float64, n), make([]float64, n), 1))
	return r
}

// has compares a plan's calls, neighbours, and bytes sent, received and kept.
func has(what string, s riffle.Stats, want ...int64) error {
	return Equal(what, []int64{s.Calls, int64(s.Neighbours), s.Sent, s.Received, s.Kept}, want)
}

// checkBytes runs on 4 ranks. Tuning must leave no trace in the counts.
func checkBytes(c *riffle.Comm) error {
	checkCollectives(c)
	for _, option := range []riffle.Option{riffle.Auto, riffle.Collective, riffle.Pairwise, riffle.Crystal, riffle.ScratchLimit(16 << 10)} {
		Check(checkGeometry(c, riffle.Measured(), option))
	}
	return has("a tuned ring", ring(c, 5, riffle.Measured(), riffle.TuneKernels, riffle.Fused).Stats(), 1, 2, 40, 40, 0)
}

// checkCollectives must be the first to measure. Its Comm has the world's ranks in reverse.
func checkCollectives(all *riffle.Comm) {
	const n = 40000
	c, values := Must(all.Split(0, -all.Rank())), make([]int64, n)
	riffle.MeasureAll(c)
	Check(riffle.Broadcast(c, values, 0))
	sent := stats.Of((*world.Comm)(c)).SentTo(4)
	Check(Equal("the broadcast's bytes", sent, [][]int64{{0, 8 * n, 8 * n, 0}, {0, 0, 0, 0}, {8 * n, 0, 0, 0}, {0, 0, 0, 0}}[c.Rank()]))
	Check(cmp.Or(riffle.AllGather(c, make([]int64, 4*n), values), riffle.AllReduce(c, values, riffle.Sum), riffle.ExclusiveScan(c, values, riffle.Sum)))
	summary := Must(riffle.Summarize(c))
	for name, lengths := range map[string]int64{"Broadcast": 3, "AllGather": 4 * 3, "AllReduce": 2 * 3, "ExclusiveScan": 3 + 2} {
		s, _ := summary.Find("riffle." + name)
		Check(Equal(name+"'s bytes", []int64{s.Total.Sent, s.Total.Received}, []int64{lengths * 8 * n, lengths * 8 * n}))
	}
}

func checkGeometry(c *riffle.Comm, options ...riffle.Option) error {
	const n, block = 128, 32 * 32 * 8
	rows := Must(grid.New(c, []int{n, n}, grid.Whole(1)))
	columns := Must(rows.Pencil(0, grid.Order(1, 0)))
	transpose := Must(grid.NewTranspose[float64](columns, rows, options...))
	u, v := make([]float64, rows.Len()), make([]float64, rows.Len())
	Check(cmp.Or(transpose.Forward(v, u), Must(transpose.StartReverse(u, v)).Wait(), transpose.Close()))

	// The inner ranks of a line have two neighbours, and its ends one.
	sides := int64(min(c.Rank(), 3-c.Rank()) + 1)
	padded := Must(grid.New(c, []int{n, n}, grid.Whole(1), grid.Ghosts(3, 0)))
	halo := Must(grid.NewHalo[float32](padded, options...))
	Check(halo.Update(make([]float32, padded.Len()), make([]float32, padded.Len())))

	me := int64(c.Rank())
	g := Must(gs.New(c, []int64{me, me + 1, me + 1, 100 + me}, options...))
	Check(gs.Apply(g, riffle.Sum, make([]float64, 4)))

	f := Must(fft.NewComplex[complex128](rows, options...))
	Check(f.ForwardInPlace(make([]complex128, f.InPlaceLen())))
	return cmp.Or(has("the transpose", transpose.Stats(), 2, 3, 2*3*block, 2*3*block, 2*block),
		has("the halo", halo.Stats(), 1, sides, sides*2*3*n*4, sides*2*3*n*4, 0),
		has("the gather-scatter", g.Stats(), 1, sides, sides*8, sides*8, 0),
		Equal("the transform's calls and neighbours", []int{int(f.Stats().Calls), f.Stats().Neighbours}, []int{1, 3}),
		// Its arrays between stages may be padded.
		Equal("whether the transform sends three blocks", []bool{f.Stats().Sent >= 3*2*block, f.Stats().Sent < 4*2*block}, []bool{true, true}))
}

func TestBytesFollowFromTheGeometry(t *testing.T) {
	Each(t, 4, checkBytes)
	UnderMPI(t, 4, "bytes")
}

func TestMessages(t *testing.T) {
	for _, k := range []struct {
		items int
		want  int64
	}{
		{10, 1},   // the data
		{1000, 3}, // an offer to each side, and word to the sender that its data has been pulled
	} {
		Check(riffle.Run(t.Context(), 8, func(c *riffle.Comm) error {
			// Planning agrees in log2(8) rounds, and tells each other rank a count.
			if s := ring(c, k.items, riffle.Measured()).Stats(); s.Messages != k.want || s.SetUpMessages != 3+7 {
				t.Errorf("%d items take %d messages and %d to plan, want %d and 10", k.items, s.Messages, s.SetUpMessages, k.want)
			}
			return nil
		}))
	}
}

func TestTimeGoesToThePathTaken(t *testing.T) {
	for _, topology := range Topologies {
		Check(topology.Run(t.Context(), 2, func(c *riffle.Comm) error {
			from, to := Must(grid.New(c, []int{400, 400}, grid.Whole(1))), Must(grid.New(c, []int{400, 400}, grid.Whole(0), grid.Order(1, 0)))
			transpose := Must(grid.NewTranspose[float64](to, from, riffle.Measured()))
			Check(transpose.Forward(make([]float64, to.Len()), make([]float64, from.Len())))
			// What a rank keeps is always copied.
			s, direct := transpose.Stats(), topology.Name == "shared"
			if s.SetUp <= 0 || s.Copy <= 0 || s.Pack > 0 == direct || s.Unpack > 0 == direct || s.Compute != 0 {
				t.Errorf("%v: %+v", topology, s)
			}
			return nil
		}))
	}
}

func TestWaitingCountsOnlyWithinCalls(t *testing.T) {
	const pause = 20 * time.Millisecond
	Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		r := Must(route.New(c, []int{1 - c.Rank()}, riffle.Measured()))
		if c.Rank() == 0 {
			time.Sleep(5 * pause)
			return route.Forward(r, []int{0}, []int{0}, 1)
		}
		start := time.Now()
		request := Must(route.StartForward(r, []int{0}, []int{0}, 1))
		time.Sleep(pause)
		waiting := time.Now()
		Check(request.Wait())
		waited, elapsed := time.Since(waiting), time.Since(start)
		if s := r.Stats(); s.Wait > elapsed-pause || waited > 3*pause && s.Wait < waited/4 {
			t.Errorf("the wait is %v, but Wait took %v, and %v of %v were outside", s.Wait, waited, pause, elapsed)
		}
		return nil
	}))
}

func TestMeasuredCallsAllocateNothing(t *testing.T) {
	Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		r, arrived, items := ring(c, 500, riffle.Measured()), make([]int, 500), make([]int, 500)
		return NoAllocations(c, func() error { return route.Forward(r, arrived, items, 1) })
	}))
}

func TestClosedPlansAreSummedInFlatMemory(t *testing.T) {
	const plans = 5000
	Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		heapAfter := func(from, to int) int64 {
			for i := from; i < to; i++ {
				Check(cmp.Or(ring(c, 1, riffle.Named("same")).Close(), ring(c, 1, riffle.Named(fmt.Sprint("plan ", i))).Close()))
			}
			var m runtime.MemStats
			Check(c.Barrier())
			runtime.GC()
			runtime.ReadMemStats(&m)
			Check(c.Barrier())
			return int64(m.HeapAlloc)
		}
		riffle.MeasureAll(c)
		Check(c.Barrier())
		if early, late := heapAfter(0, 1100), heapAfter(1100, plans); late-early > 100<<10 {
			return fmt.Errorf("the heap grows from %d to %d bytes", early, late)
		}
		summary := Must(riffle.Summarize(c))
		same, _ := summary.Find("same")
		var sent int64
		for _, s := range summary {
			sent += s.Total.Sent
		}
		return Equal("the plans, calls and bytes", []int64{same.Min.Plans, same.Max.Calls, sent}, []int64{plans, plans, 2 * 2 * plans * 8})
	}))
}

func TestSummaryIsOverTheRanksThatHaveAName(t *testing.T) {
	Each(t, 5, func(c *riffle.Comm) error {
		odd := c.Rank() % 2
		ring(Must(c.Split(odd, 0)), 1+odd, riffle.Measured(), riffle.Named([]string{"even", "odd"}[odd]))
		ring(Must(c.Split(odd, 0)), 1+4*odd, riffle.Measured(), riffle.Named("both"), []riffle.Method{riffle.Auto, riffle.Fused}[odd])
		var got []string
		for _, s := range Must(riffle.Summarize(c)) {
			got = append(got, fmt.Sprintln(s.Name, s.Method, s.Ranks, s.Min.Sent, s.Mean.Sent, s.Max.Sent, s.Total.Sent))
		}
		return Equal("the summary", got, []string{"both mixed 5 8 21 40 104\n", "even auto 3 8 8 8 24\n", "odd auto 2 16 16 16 32\n"})
	})
}

func TestTable(t *testing.T) {
	s := stats.Spread{Name: "two\nlines", Method: "auto", Ranks: 2}
	s.Min.Calls, s.Total.Calls, s.Max.Calls = 1, 3, 2
	s.Total.Sent, s.Max.Sent = 999_600, 999_600
	s.Min.Wait, s.Total.Wait, s.Max.Wait = 1234, 1234+time.Second, time.Second
	const want = `"two\nlines": 2 ranks, method auto
                          min       mean        max
  calls                     1        1.5          2
  sent                    0 B     500 kB       1 MB
  wait                 1.23µs      500ms         1s
`
	if s.String() != want {
		t.Errorf("the table is\n%v, want\n%s", s, want)
	}
}

func TestMainPrintsTheSummaryOnce(t *testing.T) {
	check := func(t *testing.T, out string, err error) {
		t.Helper()
		if err != nil || strings.Count(out, "ring: 3 ranks, method auto\n") != 1 || !strings.Contains(out, "800 B      800 B      800 B") {
			t.Errorf("%v\n%s", err, out)
		}
	}
	cmd := exec.Command(Must(os.Executable()))
	cmd.Env = append(cmd.Environ(), "RIFFLE_TEST_PROGRAM=ring", "RIFFLE_RANKS=3", "RIFFLE_STATS=on", "GORACE=atexit_sleep_ms=0")
	out, err := cmd.CombinedOutput()
	check(t, string(out), err)
	EachLauncher(t, func(t *testing.T, l Launcher) {
		out, err := l.Program(3, "ring", "RIFFLE_STATS=on")
		check(t, out, err)
	})
}
