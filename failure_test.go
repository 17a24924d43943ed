package riffle_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

// Package internal/faults has every fault in every call. Here are how Run and Main end, and the corners.

const faultRanks = 3

// A fault is what rank 1 does while the others transpose.
type fault struct {
	culprit func(c *riffle.Comm, side *riffle.Comm) error
	want    []string
	is      error
}

var faults = map[string]fault{
	"error": {func(_, _ *riffle.Comm) error { return fs.ErrNotExist }, []string{"rank 1: file does not exist"}, fs.ErrNotExist},
	"panic": {func(_, _ *riffle.Comm) error { var c *riffle.Comm; return c.Barrier() }, []string{"rank 1: panic", "nil pointer"}, riffle.ErrPanic},
	"deadlock": {
		func(_, side *riffle.Comm) error { return side.Barrier() },
		[]string{"rank 1 waits in riffle.Barrier for rank", "waits in grid.Transpose.Forward for rank 1"}, riffle.ErrDeadlock,
	},
	"Min of complex": {
		func(c, _ *riffle.Comm) error { return riffle.AllReduce(c, []complex64{1}, riffle.Min) },
		[]string{"riffle.AllReduce: rank 1", "complex64 has no order"}, riffle.ErrInvalid,
	},
}

const witness = "this rank saw the failure"

func (f fault) play(c *riffle.Comm, saw func()) error {
	from := Must(grid.New(c, []int{300, 300}, grid.Whole(1)))
	to := Must(from.Pencil(0, grid.Order(1, 0)))
	plan, side := Must(grid.NewTranspose[float64](to, from)), Must(c.Split(0, 0))
	// Once the culprit is past this, the others are past their planning, though they may fail in the barrier itself.
	_ = c.Barrier()
	if c.Rank() == 1 {
		return f.culprit(c, side)
	}
	err := plan.Forward(make([]float64, to.Len()), make([]float64, from.Len()))
	if err != nil && c.Context().Err() != nil {
		saw()
	}
	return err
}

func (f fault) program(c *riffle.Comm) error { return f.play(c, func() { fmt.Println(witness) }) }

func TestRunReturnsTheFault(t *testing.T) {
	for name, f := range faults {
		var witnesses atomic.Int32
		err := riffle.Run(t.Context(), faultRanks, func(c *riffle.Comm) error { return f.play(c, func() { witnesses.Add(1) }) })
		if _, ok := errors.AsType[*riffle.Error](err); !ok || !errors.Is(err, f.is) || refused(err, f.want...) != nil || witnesses.Load() != faultRanks-1 {
			t.Errorf("%s: %d other ranks saw %v", name, witnesses.Load(), err)
		}
	}
}

func TestMainPrintsTheFaultOnce(t *testing.T) {
	EachWay(t, func(t *testing.T, l Launcher) {
		for _, k := range [][3]string{
			{"panic", "on", "auto"}, {"deadlock", "off", "auto"}, {"error", "off", "auto"},
			{"error", "off", "collective"}, {"error", "off", "pairwise"}, {"error", "off", "get"}, {"error", "off", "putsignal"},
		} {
			out, err := l.Program(faultRanks, k[0], "RIFFLE_SHARED_MEMORY="+k[1], "RIFFLE_METHOD="+k[2])
			if err == nil || refused(errors.New(out), faults[k[0]].want...) != nil || strings.Count(out, witness) != faultRanks-1 || strings.Count(out, ".test: ") != 1 {
				t.Errorf("%v: %v\n%s", k, err, out)
			}
		}
	})
}

// No root of so short a broadcast waits, so nothing but the order shows the fault.
func TestOrderAcrossCommunicators(t *testing.T) {
	for name, colors := range map[string][2][3]int{"the same ranks": {}, "some of the ranks": {{0, 0, 0}, {0, 0, 1}}, "the same few": {{0, 0, 1}, {1, 1, 0}}} {
		for _, swap := range []bool{false, true} {
			err := riffle.Run(t.Context(), 3, func(c *riffle.Comm) error {
				a, b := Must(c.Split(colors[0][c.Rank()], 0)), Must(c.Split(colors[1][c.Rank()], 0))
				if swap && c.Rank() == 1 {
					a, b = b, a
				}
				return cmp.Or(riffle.Broadcast(a, []int{1}, 0), riffle.Broadcast(b, []int{1}, 0))
			})
			if swap != errors.Is(err, riffle.ErrMismatch) || !swap && err != nil || swap && refused(err, "in another order") != nil {
				t.Errorf("%s, swapped %t: got %v", name, swap, err)
			}
		}
	}
}

// Operations that are started wait for nobody, so their order is free.
func TestStartsMayComeInAnyOrderAcrossCommunicators(t *testing.T) {
	for _, method := range riffle.Methods() {
		Each(t, 2, func(c *riffle.Comm) error {
			var routes [2]*route.Plan
			for i := range routes {
				routes[i] = Must(route.New(Must(c.Split(0, 0)), []int{1 - c.Rank()}, method))
			}
			got, me := make([]int, 2), c.Rank()
			first := Must(route.StartForward(routes[me], got[me:][:1], []int{10 + me}, 1))
			second := Must(route.StartForward(routes[1-me], got[1-me:][:1], []int{11 - me}, 1))
			return cmp.Or(first.Wait(), second.Wait(), Equal("got", got, []int{10, 11}))
		})
	}
}

// A window outlasts a Split while any rank has a plan open on it, and comes back once it has gone.
func TestWindowsLastAsLongAsPlans(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		sub, got := Must(c.Split(0, 0)), []int{0}
		for round := range 3 {
			r := Must(route.New(sub, []int{1 - c.Rank()}, riffle.PutSignal))
			Must(c.Split(0, 0))
			Check(cmp.Or(route.Forward(r, got, []int{round}, 1), Equal("got", got, []int{round})))
			for closer := range 2 {
				if c.Rank() == closer {
					Check(r.Close())
				}
				Must(c.Split(0, 0))
			}
		}
		return nil
	})
}

// Go gives a freed block's addresses to ordinary slices, which are then no error.
func TestReusedMemoryIsNoError(t *testing.T) {
	Each(t, 2, func(c *riffle.Comm) error {
		for range 4 {
			for range 20 {
				Check(riffle.Free(c, Must(riffle.Alloc[byte](c, 3000))))
			}
			runtime.GC()
			for range 40 {
				Check(riffle.AllReduce(c, make([]int8, 3200), riffle.Sum))
			}
		}
		return nil
	})
}

func TestMismatchThatBlocksNobodyIsStillFound(t *testing.T) {
	for _, topology := range Topologies {
		err := topology.Run(t.Context(), 2, func(c *riffle.Comm) error { return riffle.Broadcast(c, []int{1}, c.Rank()) })
		if !errors.Is(err, riffle.ErrMismatch) {
			t.Errorf("%v: two roots give %v", topology, err)
		}
	}
}

// Rank 2 holds up rank 1's Reduce for want of rank 0's part, in an operation that it is not waiting in.
func TestDeadlockThroughAStartedOperation(t *testing.T) {
	err := riffle.Run(t.Context(), 3, func(c *riffle.Comm) error {
		pair := Must(c.Split(c.Rank()/2, 0))
		r := Must(route.New(c, slices.Repeat([]int{2}, 1000*(1-c.Rank()/2))))
		arrived, items := make([]int, r.Len()), make([]int, r.Items())
		if c.Rank() == 0 {
			Check(pair.Barrier())
		}
		request := Must(route.StartReduce(r, riffle.Sum, arrived, items, 1))
		if c.Rank() == 2 {
			Check(c.Barrier())
		}
		return cmp.Or(request.Wait(), pair.Barrier())
	})
	if !errors.Is(err, riffle.ErrDeadlock) {
		t.Errorf("got %v", err)
	}
}

// With PutSignal the second operation is queued behind the first, and has sent nothing that could be found amiss.
func TestMismatchBehindALaterOperation(t *testing.T) {
	for _, method := range riffle.Methods() {
		err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
			r := Must(route.New(c, []int{1 - c.Rank()}, method))
			first := Must(route.StartReduce(r, []riffle.Op{riffle.Sum, riffle.Max}[c.Rank()], []int{0}, []int{1}, 1))
			return cmp.Or(route.Forward(r, []int{0}, []int{1}, 1), first.Wait())
		})
		if !errors.Is(err, riffle.ErrMismatch) {
			t.Errorf("%v: got %v", method, err)
		}
	}
}

// Rank 0 puts into a slot of a plan that rank 1 has closed, while rank 2 has yet to read from rank 1's window.
func TestStrayPutSpoilsNoOtherData(t *testing.T) {
	exposed, put := make(chan struct{}), make(chan struct{})
	err := riffle.Run(t.Context(), 3, func(c *riffle.Comm) error {
		a := Must(route.New(c, [][]int{{1}, nil, nil}[c.Rank()], riffle.PutSignal))
		b := Must(route.New(c, slices.Repeat([]int{2}, 128*(c.Rank()%2)), riffle.Get))
		got := make([]int, 128)
		switch c.Rank() {
		case 0:
			<-exposed
			request := Must(route.StartForward(a, nil, []int{-1}, 1))
			close(put)
			return request.Wait()
		case 1:
			Check(a.Close())
			request := Must(route.StartForward(b, nil, got, 1))
			close(exposed)
			return request.Wait()
		}
		if <-put; route.Forward(b, got, nil, 1) == nil && slices.ContainsFunc(got, func(v int) bool { return v != 0 }) {
			t.Errorf("rank 2 got %v", got)
		}
		return nil
	})
	if !errors.Is(err, riffle.ErrMismatch) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingEndsWaits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var waiting atomic.Int32
	err := riffle.Run(ctx, 3, func(c *riffle.Comm) error {
		if c.Rank() > 0 {
			defer waiting.Add(-1)
			waiting.Add(1)
			return c.Barrier()
		}
		for waiting.Load() < 2 {
			time.Sleep(time.Millisecond)
		}
		for cancel(); waiting.Load() > 0; {
			time.Sleep(time.Millisecond)
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSlowRankIsNoError(t *testing.T) {
	Each(t, 4, func(c *riffle.Comm) error {
		pair := Must(c.Split(c.Rank()/2, 0))
		if c.Rank() == 3 {
			time.Sleep(150 * time.Millisecond) // long enough for probes to go round
		}
		return cmp.Or(pair.Barrier(), riffle.Broadcast(c, make([]byte, 1<<16), 2), c.Barrier())
	})
}

func TestPlanningErrorKeepsItsCause(t *testing.T) {
	err := riffle.Run(t.Context(), 4, func(c *riffle.Comm) error {
		_, err := riffle.Alloc[int](c, -c.Rank()/3)
		return err
	})
	if e, ok := errors.AsType[*riffle.Error](err); !ok || e.Rank != 3 || e.Call != "riffle.Alloc" {
		t.Errorf("got %v", err)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	idle := func(*riffle.Comm) error { return nil }
	if err := refused(riffle.Run(t.Context(), 0, idle), "ranks is 0, want 1 to 65536"); err != nil {
		t.Error(err)
	}
	t.Setenv("RIFFLE_METHOD", "carrier pigeon")
	err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		l := Must(grid.New(c, []int{4}))
		_, err := grid.NewTranspose[int](l, l)
		return err
	})
	if err := refused(err, `RIFFLE_METHOD is "carrier pigeon", want one of [auto collective pairwise`); err != nil {
		t.Error(err)
	}
}
