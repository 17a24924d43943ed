package world_test

import (
	"errors"
	"runtime"
	"testing"
	"weak"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/world"
)

// waiter says when its rank has nothing left to do but wait.
type waiter struct {
	transport.Transport
	waiting chan struct{}
}

func (w waiter) Yield() {
	select {
	case w.waiting <- struct{}{}:
	default:
		w.Transport.Yield()
	}
}

// A peer has only the address of a loan, and the root has no more use for its values.
func TestLentMemoryIsNotCollected(t *testing.T) {
	const n = 20000
	ends, waiting := inproc.New(2, inproc.Topology{}), make(chan struct{}, 1)
	ends[0] = waiter{ends[0], waiting}
	process := ranktest.Must(world.NewProcess(t.Context()))
	defer process.Cancel(nil)
	var lent weak.Pointer[int]
	err := process.ServeAll(ends, func(core *world.Comm) error {
		c, values := (*riffle.Comm)(core), make([]int, n)
		if c.Rank() == 0 {
			lent = weak.Make(&values[0])
			return riffle.Broadcast(c, values, 0)
		}
		<-waiting
		if runtime.GC(); lent.Value() == nil {
			return errors.New("the root's values were collected before they had been read")
		}
		return riffle.Broadcast(c, values, 0)
	})
	if err != nil {
		t.Error(err)
	}
}
