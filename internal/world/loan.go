package world

import (
	"encoding/binary"
	"slices"

	"github.com/riffle-go/riffle/internal/transport"
)

// The collectives on arrays pass them in segments, whose lengths both ends know. A short one goes in a note, and one
// for another node as a bulk transfer. Any other is lent: the receiver reads it where it lies, and then says so.
const (
	// segment is the most bytes. It stays in the second-level cache, and holds whole numbers.
	segment = 256 << 10
	// loansInFlight is how far a sender may run ahead of its receivers.
	loansInFlight = 4
)

// A loan is a segment that has been sent, and may not have been read.
type loan struct {
	to    int
	data  []byte // kept from the collector, since a near peer has only its address
	stage []byte // scratch memory that holds a copy, or nil
}

func (t *Talk) near(rank int) bool { return t.comm.Memory().Near(t.comm.WorldRank(rank)) }

func (t *Talk) count(peer, sent, received int) {
	if t.observer != nil && t.err == nil && sent+received > 0 {
		t.observer.Passed(t.comm.WorldRank(peer), sent, received)
	}
}

// lend sends a segment, which must stay as it is until the peer has read it.
func (t *Talk) lend(to int, data []byte) { t.pass(to, data, false) }

// give sends a segment that may then change at once.
func (t *Talk) give(to int, data []byte) { t.pass(to, data, true) }

func (t *Talk) pass(to int, data []byte, changes bool) {
	if t.count(to, len(data), 0); len(data) <= transport.MaxBody {
		t.Send(to, kindCollective, data)
		return
	}
	if t.settle(loansInFlight - 1); t.err != nil {
		return
	}
	l, memory, near := loan{to: to, data: data}, t.comm.Memory(), t.near(to)
	if changes || near && memory.Locate(data) == transport.Private {
		var err error
		if l.stage, err = t.comm.Scratch().Take(len(data)); err != nil {
			t.err = t.call.Fail(err)
			return
		}
		data = l.stage[:copy(l.stage, data)]
	}
	if near {
		data = binary.LittleEndian.AppendUint64(t.word[:0], uint64(memory.Locate(data)))
	}
	t.Send(to, kindCollective, data)
	t.loans = append(t.loans, l)
}

// settle waits until all but the latest loans have been read.
func (t *Talk) settle(latest int) {
	for len(t.loans) > latest {
		l := t.loans[0]
		if t.near(l.to) {
			t.Receive(l.to, kindRepaid, nil)
		} else {
			t.Flush()
		}
		// After a failure the transport may still be using the stage.
		if l.stage != nil && t.err == nil {
			t.comm.Scratch().Give(l.stage)
		}
		t.loans = slices.Delete(t.loans, 0, 1)
	}
}

// visit calls f with a peer's next segment, of size bytes, unless the world has failed.
func (t *Talk) visit(from, size int, f func(theirs []byte)) {
	if t.count(from, 0, size); size <= transport.MaxBody || !t.near(from) {
		if t.scratch[0] = t.Receive(from, kindCollective, t.scratch[0]); t.err == nil {
			f(t.scratch[0])
		}
		return
	}
	word, memory := t.Receive(from, kindCollective, t.word[:]), t.comm.Memory()
	if t.err != nil {
		return
	}
	theirs := memory.Reach(t.comm.WorldRank(from), transport.Address(binary.LittleEndian.Uint64(word)), size)
	if theirs == nil || !memory.Enter() {
		t.err = t.call.Await(func() bool { return false }) // the notice is on its way
		return
	}
	f(theirs)
	memory.Leave()
	t.Send(from, kindRepaid, nil)
}

// take receives a peer's next segment.
func (t *Talk) take(from int, into []byte) {
	if len(into) <= transport.MaxBody || !t.near(from) {
		t.count(from, 0, len(into))
		t.Receive(from, kindCollective, into)
		return
	}
	t.visit(from, len(into), func(theirs []byte) { copy(into, theirs) })
}

// forSegments calls f at least once, so that a rank with no values still has its signature checked.
func forSegments(values []byte, f func(part []byte)) {
	for lo := 0; lo == 0 || lo < len(values); lo += segment {
		f(values[lo:min(lo+segment, len(values))])
	}
}
