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
