package world

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/riffle-go/riffle/internal/transport"
)

// A call that has stalled sends a probe to a peer that it waits for. The peer compares signatures and,
// if it is stalled too, passes the probe to whom it waits for. A probe that comes back to its
// origin, about a call that the origin cannot begin while it waits, proves a deadlock.
// Time decides only when to ask: a slow peer reads the probe later and finds nothing wrong.
const (
	firstProbe   = 40 * time.Millisecond
	probeEvery   = 250 * time.Millisecond // at the longest
	answerWithin = 10 * time.Millisecond  // a peer that is streaming does
	maxTrail     = 1000                   // bytes
)

type probe struct {
	origin, wait, hops uint64 // wait numbers the origin's Await
	trail              []byte // who waits for whom, as text
}

func (p probe) encode() []byte {
	var b []byte
	for _, word := range []uint64{p.origin, p.wait, p.hops} {
		b = binary.LittleEndian.AppendUint64(b, word)
	}
	return append(b, p.trail...)
}

func decodeProbe(b []byte) probe {
	word := binary.LittleEndian.Uint64
	return probe{word(b), word(b[8:]), word(b[16:]), b[24:len(b):len(b)]}
}

// probeIfDue returns the time until the next probe.
func (c *Call) probeIfDue() time.Duration {
	r, s := c.comm.local, &c.stall
	elapsed := s.elapsed()
	if elapsed >= s.nextProbe {
		s.nextProbe = elapsed + min(elapsed, probeEvery)
		p := probe{origin: uint64(r.id)}
		if r.blocked == c {
			p.wait = r.waits
		}
		if c.forward(p) || c.askSender() {
			s.asked = cmp.Or(s.asked, elapsed)
		}
		// The call may be queued behind an earlier one, which nobody else asks after.
		for _, earlier := range r.active {
			if earlier == c || earlier.forward(probe{origin: uint64(r.id)}) {
				break
			}
		}
	}
	return s.nextProbe - elapsed
}

// forward sends a probe to a peer that the call waits for, and reports whether there is one.
// If the peer has no room, a later probe will do.
func (c *Call) forward(p probe) bool {
	r, peer := c.comm.local, c.handler.Awaited()
	if peer == Nobody && len(c.sends) > 0 {
		peer = c.sends[0].to
	} else if peer == Nobody && len(c.unconfirmed) > 0 {
		peer = c.unconfirmed[0]
	}
	if p.hops++; peer == Nobody || p.hops > 2*uint64(r.transport.Size()) {
		return false
	}
	to := c.comm.WorldRank(peer)
	if len(p.trail) < maxTrail {
		p.trail = fmt.Appendf(p.trail, "; rank %d waits in %v for rank %d", r.id, c.Verb(), to)
	}
	c.sendProbe(to, p)
	return true
}

func (c *Call) sendProbe(to int, p probe) {
	h := c.header
	h.Form = formProbe
	c.comm.local.transport.Post(to, &h, p.encode())
}

// askSender probes the peer whose bulk message the call has fetched last, if there is one.
// That peer need only keep polling, so the probe goes no further.
func (c *Call) askSender() bool {
	if c.fetched != Nobody {
		c.sendProbe(c.comm.WorldRank(c.fetched), probe{hops: math.MaxUint32})
	}
	return c.fetched != Nobody
}

// deserted reports whether the peer that this rank's only call waits for has nothing under way that polling would hasten.
func (c *Call) deserted() bool {
	s := &c.stall
	return s.asked > 0 && s.elapsed() > s.asked+answerWithin && len(c.comm.local.active) == 1 && !c.exposed()
}

// exposed reports whether a peer on another node may read or write this rank's window during the call.
// Where MPI emulates that, it moves only as this rank polls, and nothing says when it starts.
func (c *Call) exposed() bool {
	w := c.comm.window
	return w != nil && w.far != nil && c.comm.leases > 0 && c != &c.comm.local.talk.call
}

// streaming is the body of an answer from a peer that is still in the call.
var streaming = []byte{1}

func (r *rank) answer(n *transport.Note, body []byte) {
	h := n.Header
	h.Form = formFinished
	r.transport.Post(n.From, &h, body)
}

func (r *rank) answerProbe(n *transport.Note) {
	p, call := decodeProbe(n.Body), r.find(&n.Header)
	switch {
	case call != nil && call.header.Signature != n.Signature:
		r.mismatch(n)
	case call != nil:
		if r.transport.Streaming() {
			r.answer(n, streaming)
		}
		call.relay(p)
	case r.begun(&n.Header):
		if own := r.recall(&n.Header); own == nil {
			r.answer(n, nil)
		} else if own.Signature != n.Signature {
			r.mismatch(n)
		}
	case r.returned:
		_ = r.returnedEarly(n)
	case r.blocked == nil:
	case p.origin == uint64(r.id) && p.wait == r.waits:
		_ = r.blocked.Fail(fmt.Errorf("%w:%s", ErrDeadlock, p.trail[1:]))
	case p.origin < uint64(r.id): // only the lowest rank's probe need go round
		r.blocked.relay(p)
	}
}

// relay forwards another rank's probe if this call has stalled too. For one that nobody is waiting in,
// the first probe starts the clock.
func (c *Call) relay(p probe) {
	if c.stall.elapsed() >= firstProbe/2 {
		c.forward(p)
	}
}

// takeAnswer takes word that a peer is streaming, or else that it ended a call too long ago to recall it.
// Notes come in order, so then whatever the peer sent to that call is here already.
func (r *rank) takeAnswer(n *transport.Note) {
	c := r.find(&n.Header)
	if c == nil {
		return
	}
	if len(n.Body) > 0 {
		c.stall.asked = 0
		return
	}
	// Some of it may have come as a one-sided write, which only the handler sees.
	if c.handler.Advance() {
		return
	}
	if peer := c.handler.Awaited(); peer != Nobody && c.comm.WorldRank(peer) == n.From {
		_ = c.Fail(fmt.Errorf("%w: call %d is %v here, but something else on rank %d",
			ErrMismatch, n.Call, signatureOf(n.Signature), n.From))
	}
}
