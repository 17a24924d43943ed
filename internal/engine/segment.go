package engine

import (
	"fmt"

	"github.com/riffle-go/riffle/internal/compress"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/world"
)

// A lane on pathSegments is packed, perhaps compressed, carried and unpacked: in one segment, unless the plan limits their size.
// Each end has room for one, and the receiver grants the next when it has used the last. So memory is bounded,
// and a segment that comes out of turn simply waits.
type segment struct {
	limit    int    // the most bytes of items in one
	streams  bool   // they go as notes, one after another, without grants
	room     []byte // for the segment as it travels, if the carrier provides it
	data     []byte // the segment, once it is packed and until it is sent; or from when it is coming until it is used
	transfer transport.Transfer
	granted  bool // the sender may send
	begun    bool // the first segment has been sent, or has landed
	count    int  // of segments, or of chunks, sent or used
	tag      int  // of the receiver's channel
	place    uint64
	put      bool // the data is on its way, and its signal is not
}

// carrier is how a method's segments get from rank to rank. Its state is the operation's and the lanes'.
type carrier interface {
	// prepare readies an operation whose lanes are laid, before its call begins.
	prepare(o *operation) error
	// ready reports whether an outgoing lane's room may be packed into.
	ready(o *operation, l *lane) bool
	// send starts l.data on its way, or returns false to be called again.
	send(o *operation, l *lane) bool
	// expect tells the sender that an incoming lane has room: before its first segment, and after each.
	expect(o *operation, l *lane)
	// poll looks for news of a lane that comes by no message.
	poll(o *operation, l *lane)
	// confirms reports whether a sender needs a grant after its last segment too.
	confirms() bool
}

// plainCarrier is what most carriers do.
type plainCarrier struct{}

func (plainCarrier) prepare(*operation) error     { return nil }
func (plainCarrier) ready(*operation, *lane) bool { return true }
func (plainCarrier) poll(*operation, *lane)       {}
func (plainCarrier) confirms() bool               { return false }

func (plainCarrier) expect(o *operation, l *lane) {
	if l.count > 0 && !l.streams && (l.open || o.carrier.confirms()) {
		o.call.Send(l.pair.rank, kindGrant, nil)
	}
}

func (o *operation) bySegments(l *lane) {
	l.path, l.granted, l.limit = pathSegments, true, o.plan.segment
	if l.streams = o.plan.streams(l.pair.neighbour, l.selection) && !o.ordered(); l.streams {
		l.limit = o.plan.comm.NoteLimit(l.pair.rank)
	}
	o.busy = append(o.busy, l)
	if !l.sending {
		o.unlanded++
	}
}

// streams reports whether Auto sends a selection to another node tile by tile. A tile is packed, sent and unpacked
// while it is in cache, and both ends and the network work at once. A box that needs no packing goes whole.
func (p *Plan) streams(n *neighbour, s Selection) bool {
	box, ok := s.(*Box)
	return ok && !n.near && p.settings.Method == Auto && !p.settings.Capped && !p.settings.compressed() &&
		!box.plain && box.width <= p.comm.NoteLimit(n.rank)
}

// compresses reports whether a lane's segments are compressed. Auto spares those that stay on the node.
func (o *operation) compresses(l *lane) bool {
	s := &o.plan.settings
	return s.compressed() && (!o.Exact || !s.Compression.Lossy()) && !l.pair.self && (s.Method != Auto || !l.pair.near)
}

// roomSize returns the most bytes that one of a lane's segments takes as it travels.
func (o *operation) roomSize(l *lane) int {
	if l.path != pathSegments {
		return 0
	}
	size := min(l.total, max(1, l.limit/o.width)) * o.width
	if o.compresses(l) {
		return mem.RoundUp(size+compress.Overhead, 16)
	}
	return size
}

func (o *operation) room(l *lane) []byte {
	if l.room == nil {
		l.room = l.stage(o.roomSize(l))
	}
	return l.room
}

// inPlace returns the array's own bytes if they can travel as the lane's only segment, and otherwise nil.
func (o *operation) inPlace(l *lane) []byte {
	start, dense := l.selection.dense(l.sending)
	if _, plain := o.carrier.(byMessage); !plain || !dense || len(o.srcs) > 1 || !l.sending && o.ordered() ||
		l.items*o.width > l.limit || o.compresses(l) {
		return nil
	}
	return o.arrays(l)[0][start*o.width:][:l.items*o.width]
}

// packSegment packs an outgoing lane's next segment, if it may.
func (o *operation) packSegment(l *lane) bool {
	if l.data != nil || l.moved == l.total || l.begun && !l.granted || !o.inStep(l.pair) || !o.carrier.ready(o, l) ||
		l.streams && l.begun && o.call.Backlog() >= notesInFlight {
		return false
	}
	hi := o.cut(l, l.limit)
	size := (hi - l.moved) * o.width
	if l.data = o.inPlace(l); l.data != nil {
		l.moved = hi
	} else if room := o.room(l); o.compresses(l) {
		o.buffer = mem.Resize(o.buffer, size)
		span := o.metered.Enter(stats.Pack)
		o.pack(l, o.buffer, hi)
		l.data = room[:o.plan.codec.Encode(room, o.buffer, o.plan.settings.Compression, o.format)]
		span.End()
	} else {
		o.pack(l, room, hi)
		l.data = room[:size]
	}
	if !l.pair.self {
		o.countSegment(size, len(l.data))
	}
	return true
}

// settled reports whether the lane has no transfer under way.
func (l *lane) settled() bool {
	if l.transfer != nil && l.transfer.Done() {
		l.transfer = nil
	}
	return l.transfer == nil
}

func (o *operation) advanceOutgoing(l *lane) (moved bool) {
	if o.carrier.poll(o, l); !l.settled() {
		return false
	}
	moved = o.packSegment(l)
	if l.data != nil && l.granted && o.carrier.send(o, l) {
		l.data, l.granted, l.begun, moved = nil, l.streams, true, true
		l.count++
	}
	if l.data == nil && l.moved == l.total && l.transfer == nil && (l.granted || !o.carrier.confirms()) {
		o.complete(l)
		return true
	}
	return moved
}

func (o *operation) advanceIncoming(l *lane) (moved bool) {
	if l.data == nil {
		o.carrier.poll(o, l)
	}
	if l.data == nil || !l.settled() {
		return false
	}
	if moved = !l.begun; moved {
		l.begun = true
		o.unlanded--
	}
	if o.recipe.unpackLast && o.unlanded > 0 || o.ordered() && o.hasTurn() != l {
		return moved
	}
	data, hi := l.data, o.cut(l, l.limit)
	size := (hi - l.moved) * o.width
	if o.compresses(l) {
		o.buffer = mem.Resize(o.buffer, size)
		span := o.metered.Enter(stats.Unpack)
		err := o.plan.codec.Decode(o.buffer, data, o.plan.settings.Compression, o.format)
		if span.End(); err != nil {
			_ = o.call.Fail(fmt.Errorf("from rank %d: %w", o.plan.comm.WorldRank(l.pair.rank), err))
			return true
		}
		data = o.buffer
	} else if len(data) < size {
		o.unexpected(l.pair.rank)
		return true
	}
	if l.data, l.moved = nil, hi; mem.Overlap(data, o.dsts[0]) {
		o.complete(l) // it came in place
	} else {
		o.unpack(l, data)
	}
	l.count++
	o.carrier.expect(o, l)
	return true
}

// land takes a segment whose memory is only lent: it is used at once, or else copied.
func (o *operation) land(l *lane, data []byte) {
	l.data = data
	if o.advanceIncoming(l); l.data != nil {
		l.data = o.room(l)[:len(data)]
		copy(l.data, data)
	}
}

// inStep reports whether a pair's round has come. Rounds are the same on all ranks, so they cannot deadlock.
func (o *operation) inStep(p *pair) bool {
	for ; o.recipe.lockstep && o.step < p.turn; o.step++ {
		before := &o.pairs[o.plan.order[o.step]]
		for _, l := range [...]*lane{&before.out, &before.in} {
			if l.path == pathSegments && !l.begun || !o.call.Flushed() {
				return false
			}
		}
	}
	return true
}

// byMessage sends a segment as a message: in a note if it is small, and otherwise as a bulk transfer.
type byMessage struct{ plainCarrier }

func (byMessage) send(o *operation, l *lane) bool {
	o.call.Send(l.pair.rank, kindSegment, l.data)
	return true
}

func (o *operation) receiveMessage(l *lane, m world.Message) {
	if !m.Bulk {
		o.land(l, m.Body)
		return
	}
	if l.data = o.inPlace(l); l.data == nil {
		l.data = o.room(l)[:m.Size]
	}
	l.transfer = o.call.Fetch(m, l.data)
}
