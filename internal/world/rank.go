package world

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/transport"
)

// Process is what the ranks in one process share. Its context ends when the world fails,
// and the context's cause is the failure.
type Process struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	level  isa.Level
}

// NewProcess reads the environment's settings. The caller ends the process's world with Cancel.
func NewProcess(ctx context.Context) (*Process, error) {
	level, err := isa.FromEnv()
	if err != nil {
		return nil, err
	}
	p := &Process{level: level}
	p.ctx, p.cancel = context.WithCancelCause(ctx)
	return p, nil
}

// Context ends when the world fails.
func (p *Process) Context() context.Context { return p.ctx }

// Cancel fails the world, unless it has failed already. Any goroutine may call it.
func (p *Process) Cancel(cause error) { p.cancel(cause) }

// rank is one rank's state, across all its communicators.
type rank struct {
	*Process
	transport transport.Transport
	id        int
	failure   error // once set, no other rank touches this one's buffers
	returned  bool

	calls   map[uint64]*uint64 // by communicator: how many have begun
	active  []*Call
	history history
	outer   outer
	clocks  map[uint64]*clock // by a hash of their ranks
	// balance sums to zero over the ranks exactly if they made the same calls.
	balance uint64

	postbag
	blocked *Call // the call that this rank is waiting in
	waits   uint64
	hurried bool

	types      map[reflect.Type]TypeID
	lastType   reflect.Type
	lastTypeID TypeID

	talk    Talk
	memory  ledger
	holders []*Comm            // those that have a group or a window
	blocks  map[uintptr][]byte // from Alloc, by address
	scratch Scratch
	kept    map[reflect.Type]any
}

// The ids of the communicators that exist from the start.
const (
	worldComm = iota
	returnComm
)

// Serve runs fn as the rank at one end of a transport, and calls done with the error that fn returned, or else the
// world's failure. It calls done however fn ends, even by runtime.Goexit, and only after all ranks have
// returned or the world has failed.
func (p *Process) Serve(t transport.Transport, fn func(*Comm) error, done func(error)) {
	r := &rank{
		Process: p, transport: t, id: t.Rank(),
		calls: map[uint64]*uint64{}, types: map[reflect.Type]TypeID{}, blocks: map[uintptr][]byte{},
		clocks: map[uint64]*clock{}, memory: ledger{Memory: t},
	}
	r.scratch.memory = &r.memory
	defer context.AfterFunc(p.ctx, t.Wake)()
	err := Explain(ErrPanic, "its goroutine exited")
	defer func() {
		if v := recover(); v != nil {
			err = panicError(v)
		}
		done(r.finish(err))
	}()
	err = fn(r.newComm(worldComm, nil, r.id))
}

func panicError(v any) error {
	err, ok := v.(error)
	if !ok {
		err = fmt.Errorf("%v", v)
	}
	return fmt.Errorf("%w: %w\n%s", ErrPanic, err, debug.Stack())
}

// finish fails the world with err or, if there is none, waits for the other ranks to return.
func (r *rank) finish(err error) error {
	if err != nil {
		if _, ok := errors.AsType[*Error](err); !ok {
			err = &Error{Rank: r.id, Err: err}
		}
		_ = r.fail(err)
		return err
	}
	if err := r.check(); err != nil {
		return err
	}
	if len(r.active) > 0 {
		return r.active[0].Fail(errors.New("returned without waiting for this operation"))
	}
	r.returned = true
	var missed *heldNote
	for _, held := range r.early {
		if held.Comm != returnComm && (missed == nil || held.Call < missed.Call) {
			missed = held
		}
	}
	if missed != nil {
		return r.returnedEarly(&missed.Note)
	}

	// A call that only sends, such as a Broadcast with two roots, may get this far unnoticed.
	t := r.newComm(returnComm, nil, r.id).Open(Signature{Verb: verbReturn})
	wire := binary.LittleEndian
	sum := t.Combine(wire.AppendUint64(nil, r.balance), func(out, a, b []byte) []byte {
		return wire.AppendUint64(out, wire.Uint64(a)+wire.Uint64(b))
	})
	balanced := sum != nil && wire.Uint64(sum) == 0
	if err := t.Close(); err != nil || balanced {
		return err
	}
	return r.fail(&Error{Rank: r.id, Err: fmt.Errorf("%w: they did not all make the same collective calls", ErrMismatch)})
}

func (r *rank) returnedEarly(n *transport.Note) error {
	return r.fail(&Error{
		Call: signatureOf(n.Signature).Verb.String(), Rank: r.id,
		Err: fmt.Errorf("%w: returned without making this call, which rank %d made", ErrMismatch, n.From),
	})
}

// check returns the world's failure, if it has failed.
func (r *rank) check() error {
	if r.failure != nil {
		return r.failure
	}
	if r.ctx.Err() != nil {
		return r.fail(nil)
	}
	if notice := r.transport.Notice(); notice != "" {
		return r.fail(decode(notice))
	}
	return nil
}

// failureIn returns the world's failure, if there is one, as the outcome of a call.
func (r *rank) failureIn(verb Verb) error {
	if r.failure == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](r.failure); ok && e.Call != "" || verb == verbReturn {
		return r.failure
	}
	return fmt.Errorf("%v was cut short: %w", r.outer.name(verb), r.failure)
}

// fail ends the world, and returns the first failure that this process knows of.
func (r *rank) fail(err error) error {
	if r.failure == nil {
		r.cancel(err)
		r.failure = context.Cause(r.ctx)
		// Ranks in one process share a context, so each of them has had it cancelled.
		if _, ok := errors.AsType[*Error](r.failure); !ok && r.transport.Notice() != r.failure.Error() {
			r.failure = &Error{Rank: r.id, Err: r.failure}
		}
		r.transport.Fail(encode(r.failure))
	}
	return r.failure
}
