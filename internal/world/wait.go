package world

import "time"

// How a rank waits: it spins, then yields, then parks.
const (
	spins          = 2000 // polls, if it has a core to itself
	crowdedYields  = 32   // otherwise
	yieldFor       = 500 * time.Microsecond
	retryOutbox    = 200 * time.Microsecond // nobody says when a full mailbox has room again
	notesAtOneTime = 64
)

// stall tracks how long a call has made no headway. Any headway zeroes it.
type stall struct {
	polls     int
	since     time.Time
	nextProbe time.Duration
	asked     time.Duration // when the first probe went that no streaming peer has answered, or 0
}

// elapsed reads the clock, which the first polls of a wait never do.
func (s *stall) elapsed() time.Duration {
	if s.since.IsZero() {
		s.since, s.nextProbe = time.Now(), firstProbe
	}
	return time.Since(s.since)
}

// progress passes on the notes that have come and advances every call. It reports whether anything moved.
func (r *rank) progress() (moved bool) {
	for i := 0; i < notesAtOneTime && r.check() == nil; i++ {
		n := r.transport.Poll()
		if n == nil {
			break
		}
		switch n.Form {
		case formProbe:
			r.answerProbe(n)
		case formFinished:
			r.takeAnswer(n)
		case formQuestion:
			r.testify(n)
		default:
			r.receive(n)
			moved = true
		}
	}
	for _, c := range r.active {
		if r.failure == nil && c.handler.Advance() {
			c.stall, moved = stall{}, true
		}
	}
	return len(r.outbox) > 0 && r.flush() || moved
}

// Await advances all of this rank's calls until done returns true or the world fails.
func (c *Call) Await(done func() bool) error {
	r := c.comm.local
	r.blocked = c
	r.waits++
	var idle stall
	for {
		moved := r.progress()
		if r.failure != nil || done() {
			r.blocked = nil
			return r.failureIn(c.Verb())
		}
		if moved {
			idle = stall{}
		} else {
			c.rest(&idle)
		}
	}
}

// rest passes a little time in which this rank has nothing to do.
func (c *Call) rest(idle *stall) {
	r := c.comm.local
	idle.polls++
	crowded := r.transport.Crowded()
	switch {
	case !crowded && idle.polls < spins:
	case crowded && idle.polls < crowdedYields, !crowded && idle.elapsed() < yieldFor:
		r.transport.Yield()
	default:
		limit := c.probeIfDue()
		if len(r.outbox) > 0 {
			limit = min(limit, max(retryOutbox, idle.elapsed()/8))
		}
		r.transport.Park(idle.elapsed(), limit, c.deserted())
	}
}

// Test advances all of this rank's calls as far as they go without waiting.
func (c *Call) Test(done func() bool) (bool, error) {
	r := c.comm.local
	for moved := true; moved; {
		moved = r.progress()
		if r.failure != nil || done() {
			return r.failure == nil, r.failureIn(c.Verb())
		}
	}
	// A loop around Test is a wait too.
	c.probeIfDue()
	if r.transport.Crowded() {
		r.transport.Yield()
	}
	return false, nil
}
