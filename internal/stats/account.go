package stats

import "github.com/riffle-go/riffle/internal/world"

// Account is what one plan has done on this rank, or all the plans of one name.
type Account struct {
	Name   string
	Method string // empty before the first exchange
	Plans  int64  // only in a total
	Counts
	// Peers has the bytes sent to each other rank of the world with which data has been exchanged.
	Peers map[int]int64

	meter *Meter
	total *Account // nil for a total itself
}

// Begin starts a call of the account's plan or, within another call, goes on with that.
func (a *Account) Begin(verb world.Verb, p Phase) Span {
	if a == nil {
		return Span{}
	}
	return a.begin(verb, p)
}

func (a *Account) begin(verb world.Verb, p Phase) Span {
	m := a.meter
	if m.current != nil {
		return m.current.enter(p)
	}
	track := 0
	for track < len(m.calls) && m.calls[track].holds > 0 {
		track++
	}
	if track == len(m.calls) {
		m.calls = append(m.calls, new(Call))
	}
	c := m.calls[track]
	*c = Call{Account: a, Verb: verb, Track: track, Peers: c.Peers[:0]}
	if p != SetUp {
		c.Calls = 1
	}
	s := c.enter(p)
	c.Start = m.since
	return s
}

func (a *Account) add(c *Call) {
	a.combine(&c.Counts, sum)
	a.Method = mergeMethods(a.Method, c.Method)
	if a.Peers == nil && len(c.Peers) > 0 {
		a.Peers = map[int]int64{}
	}
	for _, p := range c.Peers {
		a.Peers[p.Rank] += p.Sent
	}
}

func mergeMethods(a, b string) string {
	if a == "" || b == "" || a == b {
		return max(a, b)
	}
	return "mixed"
}
