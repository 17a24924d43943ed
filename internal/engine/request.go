package engine

import (
	"errors"

	"github.com/riffle-go/riffle/internal/stats"
)

// Request is an operation that has been started. Its buffers are riffle's until Wait returns.
// Its methods are public, so what only patterns need is in functions.
type Request struct {
	op   *operation
	turn uint64
}

// Test advances all of this rank's operations without waiting, and reports whether this one has finished.
// Wait must be called all the same.
func (r Request) Test() (bool, error) {
	if err := r.check(); err != nil {
		return false, err
	}
	defer r.op.metered.Enter(stats.Wait).End()
	return r.op.call.Test(r.op.finished)
}

// Glance is Test for use within a Start: it leaves undone whatever could wait for a peer.
func Glance(r Request) (bool, error) {
	c := r.op.plan.comm
	c.SetHurried(true)
	defer c.SetHurried(false)
	return r.Test()
}

// Wait advances all of this rank's operations until this one has finished. Call it once.
func (r Request) Wait() error {
	if err := r.check(); err != nil {
		return err
	}
	metered := r.op.metered
	defer metered.Enter(stats.Wait).End()
	r.op.waited = true
	err := r.op.call.Await(r.op.finished)
	if err == nil && metered.Counting() {
		r.op.countLanes()
	}
	r.op.leaveStages(err == nil)
	then := r.op.Then
	r.op.end()
	if err == nil && then != nil {
		defer metered.Enter(stats.Compute).End()
		then()
	}
	return err
}

// Wait turns the results of a Start into those of the blocking call.
func Wait(r Request, err error) error {
	if err != nil {
		return err
	}
	return r.Wait()
}

func (r Request) check() error {
	switch {
	case r.op == nil:
		return errors.New("riffle.Request: no operation was started")
	case r.op.turn != r.turn:
		return r.op.call.Fail(errors.New("this operation has been waited for already"))
	}
	return nil
}
