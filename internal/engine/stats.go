package engine

import (
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// Stats is what a plan has done on this rank. Unless it is Measured, only Method, Packed and Compressed are set.
type Stats struct {
	Measured   bool
	Name       string
	Method     Method // the one in use
	Neighbours int    // other ranks that its calls have exchanged data with
	stats.Counts
}

// Stats returns what the plan has done.
func (p *Plan) Stats() Stats {
	s := p.stats
	s.Method = p.settings.Method
	return WithAccount(s, p.account)
}

// WithAccount completes what is counted for every plan by what an account has measured, if there is one.
func WithAccount(s Stats, a *stats.Account) Stats {
	if a != nil {
		s.Measured, s.Name, s.Neighbours, s.Counts = true, a.Name, len(a.Peers), a.Counts
	}
	return s
}

// Label is the option that names a plan, or has it measured.
type Label stats.Label

func (Label) option() {}

func (l Label) apply(to *stats.Label) {
	if to.Measured = to.Measured || l.Measured; l.Name != "" {
		to.Name = l.Name
	}
}

func labelOf(options []Option) (l stats.Label) {
	for _, option := range options {
		if option, ok := option.(Label); ok {
			option.apply(&l)
		}
	}
	return l
}

// Call begins the span of a call that does more than run the plan once. The pattern's own time in it goes to a phase.
func (p *Plan) Call(verb world.Verb, phase stats.Phase) stats.Span {
	return p.account.Begin(verb, phase)
}

// Metered implements [stats.Metered].
func (o *operation) Metered() *stats.Call { return o.metered }

// phase is what moving a lane's items counts as.
func (l *lane) phase() stats.Phase {
	switch {
	case l.direct():
		return stats.Copy
	case l.sending:
		return stats.Pack
	}
	return stats.Unpack
}

// countSegment counts a segment that has been packed for another rank.
func (o *operation) countSegment(packed, compressed int) {
	o.plan.stats.Packed += int64(packed)
	o.plan.stats.Compressed += int64(compressed)
	if o.metered == nil {
		return
	}
	switch o.carrier.(type) {
	case byMessage, byCrystal: // their notes are counted as they go
	default:
		o.metered.CountMessage()
	}
	if o.metered.Counting() {
		o.metered.Packed += int64(packed)
		o.metered.Compressed += int64(compressed)
	}
}

// countLanes adds what the operation moves, and the buffers that it holds, to its call.
func (o *operation) countLanes() {
	c := o.metered
	buffers := len(o.srcDetour.stage) + len(o.dstDetour.stage) + cap(o.buffer)
	for i := range o.pairs {
		p := &o.pairs[i]
		buffers += cap(p.out.staging) + cap(p.in.staging)
		if sent, received := int64(p.out.total*o.width), int64(p.in.total*o.width); p.self {
			c.Kept += sent
		} else if sent+received > 0 {
			c.CountTraffic(o.plan.comm.WorldRank(p.rank), sent, received)
		}
	}
	c.Method, c.Buffers = o.plan.settings.Method.String(), max(c.Buffers, buffers)
}
