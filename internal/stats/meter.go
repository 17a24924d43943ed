package stats

import (
	"cmp"
	"strings"
	"time"

	"github.com/riffle-go/riffle/internal/world"
)

const (
	// mostNames bounds the totals of a program that gives every plan a name of its own.
	mostNames = 1000
	otherName = "(other names)"
)

// Meter is one rank's measuring.
type Meter struct {
	All  bool // measure plans that do not ask for it
	Sink Sink // may be nil

	current *Call // what the time since then goes to, or nil
	phase   Phase
	since   time.Duration

	talk   Span
	calls  []*Call // by track, the idle ones too
	totals map[string]*Account
}

// Sink is told of each stretch of time and each call as it ends. It must not keep the call.
type Sink interface {
	Spent(c *Call, p Phase, from, to time.Duration)
	Ended(c *Call, at time.Duration)
}

// Epoch is what this process's times count from.
var Epoch = time.Now()

// Of returns a rank's meter, or nil if nothing on it has been measured.
func Of(c *world.Comm) *Meter {
	m, _ := c.Observer().(*Meter)
	return m
}

// On returns a rank's meter, which it makes if there is none.
func On(c *world.Comm) *Meter {
	m := Of(c)
	if m == nil {
		m = &Meter{totals: map[string]*Account{}}
		c.Observe(m)
	}
	return m
}

// Label is what a plan's options say about measuring.
type Label struct {
	Name     string // the verb's, if empty
	Measured bool
}

// Begin starts a call that has no account yet: the planning of a plan, or a call without one.
func Begin(c *world.Comm, verb world.Verb, l Label, p Phase) Span {
	m := Of(c)
	switch {
	case m != nil && m.current != nil:
		return m.current.Enter(p)
	case !l.Measured && (m == nil || !m.All):
		return Span{}
	}
	m = On(c)
	a := &Account{meter: m, Name: cmp.Or(strings.ToValidUTF8(l.Name, "\uFFFD"), verb.String())}
	if a.total = m.total(a.Name); p == SetUp {
		a.total.Plans++
	}
	return a.Begin(verb, p)
}

func (m *Meter) total(name string) *Account {
	if m.totals[name] == nil && len(m.totals) >= mostNames {
		name = otherName
	}
	if m.totals[name] == nil {
		m.totals[name] = &Account{meter: m, Name: name}
	}
	return m.totals[name]
}

// SentTo returns the bytes that measured calls have sent to each rank of a world.
func (m *Meter) SentTo(ranks int) []int64 {
	sent := make([]int64, ranks)
	for _, a := range m.totals {
		for rank, bytes := range a.Peers {
			sent[rank] += bytes
		}
	}
	return sent
}

// turnTo books the time since the last turn, and says where the time goes from now on.
func (m *Meter) turnTo(c *Call, p Phase) {
	if c == m.current && p == m.phase {
		return
	}
	now := time.Since(Epoch)
	if was := m.current; was != nil {
		if *Time(&was.Counts, m.phase) += now - m.since; m.Sink != nil {
			m.Sink.Spent(was, m.phase, m.since, now)
		}
	}
	m.current, m.phase, m.since = c, p, now
}

// Metered is a handler that may be advanced within any call, and so says itself which one it belongs to.
type Metered interface{ Metered() *Call }

// Posted implements [world.Observer].
func (m *Meter) Posted(h world.Handler) {
	if own, ok := h.(Metered); ok {
		own.Metered().CountMessage()
	} else {
		m.current.CountMessage()
	}
}

// Opened implements [world.Observer]. A talk outside any call is a call itself.
func (m *Meter) Opened(verb world.Verb) {
	if m.talk = m.current.Enter(Wait); m.current == nil && m.All {
		m.talk = m.total(verb.String()).Begin(verb, Wait)
	}
}

// Passed implements [world.Observer]. What a pattern's own collectives pass is none of its items.
func (m *Meter) Passed(rank, sent, received int) {
	if m.talk.call != nil && m.talk.outer == nil {
		m.talk.call.CountTraffic(rank, int64(sent), int64(received))
	}
}

// Closed implements [world.Observer].
func (m *Meter) Closed() { m.talk.End() }

// Abandon ends the calls that a failure has left in flight.
func (m *Meter) Abandon() {
	m.turnTo(nil, 0)
	m.since = time.Since(Epoch)
	for _, c := range m.calls {
		if c.holds > 0 {
			c.holds = 1
			c.Release()
		}
	}
}
