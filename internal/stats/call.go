package stats

import (
	"cmp"
	"slices"
	"time"

	"github.com/riffle-go/riffle/internal/world"
)

// Call is one public call on one rank. It ends when its last span has ended and its last exchange has been released.
type Call struct {
	Account *Account
	Verb    world.Verb
	Method  string
	Track   int           // calls in flight at one time have different ones, counted from 0
	Start   time.Duration // since the Epoch
	Counts
	Peers   []Peer // ascending
	Buffers int    // the most bytes that one of its exchanges held

	holds    int
	planning bool
}

// Peer is a call's traffic with another rank of the world.
type Peer struct {
	Rank           int
	Sent, Received int64
}

// Span is a stretch of a rank's time. Spans nest.
type Span struct {
	call, outer *Call
	outerPhase  Phase
	wasPlanning bool
}

// Enter gives the time until the span's end to a phase of c. Within set-up all is set-up.
func (c *Call) Enter(p Phase) Span {
	if c == nil {
		return Span{}
	}
	return c.enter(p)
}

func (c *Call) enter(p Phase) Span {
	m := c.Account.meter
	s := Span{c, m.current, m.phase, c.planning}
	if c.planning = c.planning || p == SetUp; c.planning {
		p = SetUp
	}
	c.holds++
	m.turnTo(c, p)
	return s
}

// End gives the time back to what had it before.
func (s Span) End() {
	if s.call != nil {
		s.end()
	}
}

func (s Span) end() {
	s.call.planning = s.wasPlanning
	s.call.Account.meter.turnTo(s.outer, s.outerPhase)
	s.call.Release()
}

// Call returns the span's call, or nil.
func (s Span) Call() *Call { return s.call }

// Account returns the account of the span's call, or nil.
func (s Span) Account() *Account {
	if s.call == nil {
		return nil
	}
	return s.call.Account
}

// Hold keeps the call from ending until Release, which comes within one of its spans.
func (c *Call) Hold() { c.holds++ }

// Release undoes Hold.
func (c *Call) Release() {
	if c.holds--; c.holds > 0 {
		return
	}
	for a := c.Account; a != nil; a = a.total {
		a.add(c)
	}
	if m := c.Account.meter; m.Sink != nil {
		m.Sink.Ended(c, m.since)
	}
}

// Counting reports whether the call's bytes count now: it is measured, and not planning.
func (c *Call) Counting() bool { return c != nil && !c.planning }

// CountMessage adds one message.
func (c *Call) CountMessage() {
	switch {
	case c == nil:
	case c.planning:
		c.SetUpMessages++
	default:
		c.Messages++
	}
}

// CountTraffic adds an exchange's bytes to and from another rank of the world.
func (c *Call) CountTraffic(rank int, sent, received int64) {
	i, known := slices.BinarySearchFunc(c.Peers, rank, func(p Peer, rank int) int { return cmp.Compare(p.Rank, rank) })
	if !known {
		c.Peers = slices.Insert(c.Peers, i, Peer{Rank: rank})
	}
	c.Peers[i].Sent += sent
	c.Peers[i].Received += received
	c.Sent += sent
	c.Received += received
}
