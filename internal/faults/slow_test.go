//go:build linux

package faults

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

func processorTime() time.Duration {
	var usage syscall.Rusage
	Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// awaitSlowRank has the others wait for one that sleeps: for a note, with large transfers under way, and for the rest of
// an operation that it has started. They are timed once they have had time to notice. A busy machine does not add to that.
func awaitSlowRank(c *riffle.Comm) error {
	const notice, timed = 200 * time.Millisecond, 250 * time.Millisecond
	from := Must(grid.New(c, []int{600, 600}, grid.Whole(1)))
	to := Must(from.Pencil(0, grid.Order(1, 0)))
	dst, src := make([]float64, to.Len()), make([]float64, from.Len())
	auto, pairwise := Must(grid.NewTranspose[float64](to, from, riffle.Auto)), Must(grid.NewTranspose[float64](to, from, riffle.Pairwise))
	for _, wait := range []struct {
		name string
		most time.Duration // with a transfer under way, MPI is polled often at any sign that it moves
		call func(sleep func()) error
	}{
		{"a barrier", timed / 10, func(sleep func()) error { sleep(); return c.Barrier() }},
		{"Pairwise", timed / 2, func(sleep func()) error { sleep(); return pairwise.Forward(dst, src) }},
		{"a started transpose", timed / 2, func(sleep func()) error { r := Must(auto.StartForward(dst, src)); sleep(); return r.Wait() }},
	} {
		Check(wait.call(func() {}))
		Check(c.Barrier())
		used := make(chan time.Duration, 1)
		time.AfterFunc(notice, func() {
			before := processorTime()
			time.Sleep(timed)
			used <- processorTime() - before
		})
		Check(wait.call(func() {
			if c.Rank() == culprit {
				used <- <-used
			}
		}))
		if d := <-used; d > wait.most {
			return fmt.Errorf("waiting %v in %s takes %v of processor time", timed, wait.name, d)
		}
	}
	return nil
}

// Two ranks may have a core each, and then spin at first.
func TestWaitersSleep(t *testing.T) {
	t.Parallel()
	EachWay(t, func(t *testing.T, l Launcher) {
		if out, err := l.Program(2, "slow rank"); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

func TestWaitersSleepBetweenNodes(t *testing.T) {
	t.Parallel()
	AcrossNodes(t, "slow rank")
}

// dozer says how a rank sleeps once it has long been waiting.
type dozer struct {
	transport.Transport
	deserted chan bool
}

func (d dozer) Park(idle, limit time.Duration, deserted bool) {
	if idle > 100*time.Millisecond {
		select {
		case d.deserted <- deserted:
		default:
		}
	}
	d.Transport.Park(idle, limit, deserted)
}

// A late peer's one-sided calls may move only as fast as the waiting rank polls.
func TestTargetOfOneSidedCallsKeepsPolling(t *testing.T) {
	t.Parallel()
	for method, want := range map[riffle.Method]bool{riffle.Pairwise: true, riffle.Get: false, riffle.PutSignal: false} {
		ends, deserted := inproc.New(2, inproc.Topology{RanksPerNode: 1}), make(chan bool)
		ends[0] = dozer{ends[0], deserted}
		p, started := Must(world.NewProcess(t.Context())), make(chan struct{})
		Check(p.ServeAll(ends, func(c *world.Comm) error {
			r := Must(route.New((*riffle.Comm)(c), []int{1 - c.Rank()}, method))
			if c.Rank() == 0 {
				close(started)
			} else {
				// If rank 0 was held up before its first probe, a later sleep shows the verdict.
				<-started
				got := <-deserted
				for tries := 0; want && !got && tries < 3; tries++ {
					got = <-deserted
				}
				if got != want {
					t.Errorf("%v: deserted is %t, want %t", method, got, want)
				}
			}
			return route.Forward(r, []int{0}, []int{1}, 1)
		}))
		p.Cancel(nil)
	}
}
