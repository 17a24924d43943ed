package engine

import (
	"errors"

	"github.com/riffle-go/riffle/internal/stats"
)

// View is what a peer sent of one field: the peer's own memory where that can be reached, and otherwise a part of the destination.
type View struct {
	Peer int
	Data []byte
}

// Visit calls f with all that each peer sends in an exchange that was started with Borrow, in order of source rank
// and then of field. It waits for them first, and may be called any number of times before Wait, which gives them back.
// f must not communicate or keep the views. Other operations advance between visits, and failures show there.
func Visit(r Request, f func([]View)) error {
	if err := r.check(); err != nil {
		return err
	}
	o := r.op
	if !o.Borrow {
		return o.call.Fail(errors.New("the operation borrows nothing"))
	}
	defer o.metered.Enter(stats.Wait).End()
	memory := o.plan.comm.Memory()
	// Once the world has failed, entering is refused until the notice ends the wait.
	if err := o.call.Await(func() bool { return o.allBorrowed() && o.lookAtLoans() && memory.Enter() }); err != nil {
		return err
	}
	defer memory.Leave()
	defer o.metered.Enter(stats.Compute).End()
	f(o.views)
	clear(o.views)
	return nil
}

// holds reports whether a lane's items stay in the peer's array.
func (o *operation) holds(l *lane) bool { return o.Borrow && !l.sending && l.path == pathPull }

func (o *operation) allBorrowed() bool {
	for i := range o.pairs {
		if l := &o.pairs[i].in; l.open && !o.holds(l) {
			return false
		}
	}
	return true
}

// lookAtLoans sets the views, unless the world has failed.
func (o *operation) lookAtLoans() bool {
	o.views = o.views[:0]
	for i := range o.pairs {
		l := &o.pairs[i].in
		for field := 0; l.total > 0 && field < len(o.dsts); field++ {
			data := o.span(l, field)
			if o.holds(l) {
				if data = o.reach(l, field); data == nil {
					return false
				}
			}
			o.views = append(o.views, View{Peer: l.pair.rank, Data: data})
		}
	}
	return true
}
