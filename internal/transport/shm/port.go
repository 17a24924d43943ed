package shm

import (
	"sync/atomic"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// Board is what the ranks of a node have in common.
type Board struct {
	size     atomic.Uint32 // of the failure notice, stored after its text
	claimed  atomic.Uint32
	_        [mem.Line - 8]byte
	reserved atomic.Int64
	notice   [transport.MaxBody]byte
}

// Port is one rank's use of its mailbox and its node's board: the part of a transport that both kinds share.
type Port struct {
	_     [mem.Line]byte
	Own   *Mailbox
	Board *Board
	_     [mem.Line]byte // goroutine peers read Own with every note, and the owner writes the rest with every poll

	next cursor
	held bool // the last note polled still takes room
	note transport.Note
}

// Poll returns the next note in the mailbox, or nil.
func (p *Port) Poll() *transport.Note {
	if p.held {
		p.Own.head.Store(uint64(p.next))
	}
	if p.held = p.hasNote(); !p.held {
		return nil
	}
	s := &p.Own.slots[p.next.note()%slots]
	p.note.From, p.note.Header, p.note.Body = int(s.from), s.header, p.Own.body(p.next, int(s.size))
	p.next = p.next.after(int(s.size))
	return &p.note
}

func (p *Port) hasNote() bool {
	return p.Own.slots[p.next.note()%slots].turn.Load() == p.next.note()+1
}

// Doze marks this rank as parked, and reports whether it may sleep: it may not if news came first.
// The caller clears Asleep either way.
func (p *Port) Doze() bool {
	p.Own.Asleep.Store(1)
	return !p.Own.nudged.Swap(false) && !p.hasNote() && p.Board.size.Load() == 0
}

// Reserve implements [transport.Memory].
func (p *Port) Reserve(n int64) int64 { return p.Board.reserved.Add(n) }

// Enter implements [transport.Memory]. A visitor raises its flag and then reads the board, and a rank
// that fails writes the board and then reads the flags, so one of them sees the other.
func (p *Port) Enter() bool {
	p.Own.visiting.Store(1)
	if p.Board.claimed.Load() != 0 {
		p.Leave()
		return false
	}
	return true
}

// Leave implements [transport.Memory].
func (p *Port) Leave() { p.Own.visiting.Store(0) }

// Visiting reports whether the owner may be touching other ranks' memory.
func (m *Mailbox) Visiting() bool { return m.visiting.Load() != 0 }

// Announce puts a non-empty failure notice on the board, cut to fit, and reports whether it is the first.
func (p *Port) Announce(notice string) bool {
	if !p.Board.claimed.CompareAndSwap(0, 1) {
		return false
	}
	p.Board.size.Store(uint32(copy(p.Board.notice[:], notice)))
	return true
}

// Reset empties the mailbox and takes the notice off the board. Every rank of the node calls it, while none posts.
func (p *Port) Reset() {
	for n := p.Poll(); n != nil; {
		n = p.Poll()
	}
	p.Board.size.Store(0)
	p.Board.claimed.Store(0)
	p.Board.reserved.Store(0)
}

// Notice implements [transport.Failure].
func (p *Port) Notice() string {
	if size := p.Board.size.Load(); size > 0 {
		return string(p.Board.notice[:size])
	}
	return ""
}
