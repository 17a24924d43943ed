package engine

import (
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/internal/compress"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// The kinds of message in the engine's calls.
const (
	kindSegment world.Kind = iota // see segment.go
	kindGrant
	kindExposed // see onesided.go
	kindReady   // see offer.go
	kindPulled  // the sender of this note has read the source
	kindPushed  // it has written the destination
	kindChunk   // see ring.go
	kindFreed
	kindCount // see discover.go
	kindReceipt
	kindBundle // and two for each crystal from here on: see crystal.go
)

// operation is one run of a plan. Plans keep them for later runs, so that repeating a call allocates nothing.
type operation struct {
	Exchange
	call    world.Call
	plan    *Plan
	turn    uint64 // counts the runs, so that a stale Request is known
	recipe  *recipe
	carrier carrier
	metered *stats.Call // nil unless the plan is measured

	width                int
	format               compress.Format
	dsts, srcs           [][]byte
	srcDetour, dstDetour detour
	footprint            int

	pairs    []pair  // as the plan's neighbours
	busy     []*lane // those in which this rank has work to do, or news to look for
	open     int     // lanes not yet complete
	next     int     // for ordered arrivals: the first pair that has not had its turn
	unlanded int     // incoming lanes whose first segment is still to come
	step     int     // for lockstep: the round under way
	begun    bool    // the notes that came early have been handled
	waited   bool    // Wait has been called, which ends the loans
	sweep
	epochs epochs

	note, buffer []byte
	operands     []byte
	chunkPool    *chunkPool // the rank's
	exposed      *world.Exposed
	views        []View // of what is borrowed
}

func (o *operation) begin(sig world.Signature) error {
	o.recipe = &recipes[o.plan.settings.Method]
	if o.carrier = o.recipe.carrier; o.width > o.plan.segment && o.plan.settings.Method != Auto {
		// Only messages take an item of any size.
		o.carrier = byMessage{}
	}
	o.layLanes()
	if err := o.carrier.prepare(o); err != nil {
		return o.plan.comm.Fail(sig.Verb, err)
	}
	// A ready note that came early is handled in Begin, and may make this rank answer. So what
	// it offers is settled before, and answers wait for Advance, by when its own ready note has gone.
	o.begun = false
	if err := o.plan.comm.Begin(&o.call, sig, o); err != nil {
		return err
	}
	o.begun = true
	if o.plan.inFlight++; o.metered != nil {
		o.metered.Hold()
	}
	o.plan.comm.SetHurried(true)
	for _, i := range o.plan.order {
		p := &o.pairs[i]
		if o.greet(p); p.in.path == pathSegments && p.in.count == 0 {
			o.carrier.expect(o, &p.in)
		}
		if o.recipe.packFirst && p.out.path == pathSegments {
			o.packSegment(&p.out)
		}
	}
	for _, i := range o.plan.order {
		if l := &o.pairs[i].out; l.path == pathSegments {
			o.advanceOutgoing(l)
		} else if l.pair.rung {
			o.fillChunk(l)
		}
	}
	o.plan.comm.SetHurried(false)
	return nil
}

func (o *operation) layLanes() {
	from, to := o.sides()
	o.busy, o.open, o.next, o.unlanded, o.step, o.footprint = o.busy[:0], 0, 0, 0, 0, 0
	n := len(o.plan.neighbours)
	o.pairs = slices.Grow(o.pairs[:0], n)[:n]
	scattered, read := 0, 0
	for _, i := range o.plan.order {
		p := &o.pairs[i]
		p.neighbour = &o.plan.neighbours[i]
		scattered += o.lay(&p.out, p, p.selections[from], true) + o.lay(&p.in, p, p.selections[to], false)
		read, o.footprint = read+p.out.total*o.width, o.footprint+p.in.total*o.width
		p.unready = p.out.path == pathUndecided || p.in.path == pathUndecided
		if p.greeting = p.unready && !p.self; p.unready && p.self {
			o.decideSelf(p)
		}
		if p.rung, p.trades = o.ringsAlone(&p.out), 0; p.rung {
			p.out.path, o.busy = pathRing, append(o.busy, &p.out)
		}
	}
	if o.Within && len(o.dsts) > 0 {
		// The whole arrays compete for the cache, and stand for both the input and the output.
		read = len(o.dsts) * len(o.dsts[0]) / 2
	}
	o.footprint = max(o.footprint, read) * o.plan.comm.CacheSharers() // what is pushed is written too
	if o.Draining {
		o.footprint = mem.LargeFootprint
	}
	if o.plan.kernel&otherStores != 0 {
		o.footprint = max(1, flag(o.footprint < mem.LargeFootprint)*mem.LargeFootprint)
	}
	o.sweep = newSweep(scattered)
}

// ordered reports whether arrivals must be handed on in order of source rank.
func (o *operation) ordered() bool { return o.Ordered || o.Reduce != nil }

func (o *operation) finished() bool { return o.open == 0 && o.call.Flushed() }

func (o *operation) end() {
	if o.call.End(); o.metered != nil {
		o.metered.Release()
	}
	o.turn++
	clear(o.dsts)
	clear(o.srcs)
	o.Exchange, o.dsts, o.srcs, o.waited = Exchange{}, o.dsts[:0], o.srcs[:0], false
	o.plan.inFlight--
	o.plan.idle.Put(o)
}

// release gives back what an idle operation holds in the transport.
func (o *operation) release() {
	pairs := o.pairs[:cap(o.pairs)]
	for direction := range 2 {
		o.epochs.setUps[direction].close()
		for i := range pairs {
			pairs[i].out.channels[direction].close()
			pairs[i].in.channels[direction].close()
		}
	}
	o.plan.window.Withdraw(o.exposed)
	o.exposed = nil
}

// Handle implements [world.Handler].
func (o *operation) Handle(m world.Message) {
	if m.Kind >= kindBundle {
		o.epochs.crystals[(m.Kind-kindBundle)/2].handle(m)
		return
	}
	i, known := o.plan.find(m.From)
	if !known {
		o.unexpected(m.From)
		return
	}
	switch p := &o.pairs[i]; {
	case m.Kind == kindSegment && p.in.open && m.Size <= o.roomSize(&p.in):
		o.receiveMessage(&p.in, m)
	case m.Kind == kindGrant:
		if p.out.granted = true; m.Size > 0 {
			p.out.tag = nextWord(&m.Body)
		}
	case m.Kind == kindExposed && p.in.open:
		o.get(&p.in, m.Body)
	case m.Kind == kindReady && p.unready:
		o.decide(p, m.Body)
	case m.Kind == kindPulled:
		o.complete(&p.out)
	case m.Kind == kindPushed:
		o.complete(&p.in)
	case m.Kind == kindChunk && !o.begun:
		p.early = append(p.early, m.Body...)
	case m.Kind == kindChunk:
		o.drainEarly(&p.in)
		o.drainChunk(&p.in, m.Body)
	case m.Kind == kindFreed:
		o.freeChunk(&p.out, m.Body)
	default:
		o.unexpected(m.From)
	}
}

func (o *operation) unexpected(from int) {
	_ = o.call.Fail(fmt.Errorf("%w: rank %d exchanges another amount of data than this rank expects", world.ErrMismatch, o.plan.comm.WorldRank(from)))
}

// Advance implements [world.Handler].
func (o *operation) Advance() (moved bool) {
	if o.open == 0 {
		return false
	}
	filling := false
	for _, l := range o.busy {
		switch {
		case !l.open:
		case l.path == pathRing && l.sending:
			if o.fillChunk(l) {
				moved, filling = true, filling || l.moved < l.total
			}
		case l.path == pathRing:
			moved = o.drainEarly(l) || moved
		case l.path == pathSegments && l.sending:
			moved = o.advanceOutgoing(l) || moved
		case l.path == pathSegments:
			moved = o.advanceIncoming(l) || moved
		}
	}
	if o.epochs.active {
		moved = o.advanceEpoch() || moved
	}
	moved = o.advanceDirect(filling) || moved
	if o.ordered() {
		moved = o.advanceOrdered() || moved
	}
	o.busy = slices.DeleteFunc(o.busy, func(l *lane) bool { return !l.open })
	return moved
}

// Awaited implements [world.Handler]. A peer that has not been heard from comes first, since others may be waiting for it too.
func (o *operation) Awaited() int {
	if o.epochs.active {
		return o.epochs.current().awaited()
	}
	awaited := world.Nobody
	for _, i := range o.plan.order {
		p := &o.pairs[i]
		_, listening := o.carrier.(byChannel)
		switch in, out := &p.in, &p.out; {
		case p.self:
		case p.unready, in.open && in.path == pathSegments && !in.begun && (in.data == nil || listening),
			out.open && out.path == pathSegments && !out.begun && !out.granted:
			return p.rank
		case o.Borrow && !o.waited && out.path == pathPull: // a visit does not wait for the peer's loan to end
		case out.open && (out.path == pathPull || out.lent > 0 || out.path == pathSegments && (!out.granted || !out.begun) && out.transfer == nil),
			in.open && (in.path == pathPush || in.path == pathRing && in.moved < in.total || in.path == pathSegments && in.data == nil):
			awaited = p.rank
		}
	}
	return awaited
}

// Conflicts implements [world.Handler].
func (o *operation) Conflicts(b []byte, writing bool) bool {
	overlaps := func(fields [][]byte) bool {
		return slices.ContainsFunc(fields, func(field []byte) bool { return mem.Overlap(field, b) })
	}
	return overlaps(o.dsts) || overlaps(o.Held) || overlaps(o.dstDetour.fields) || writing && (overlaps(o.srcs) || overlaps(o.srcDetour.fields))
}
