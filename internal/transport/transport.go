// Package transport defines the primitives over which ranks talk: notes, bulk transfers,
// shared memory, waiting and the failure notice. Package inproc provides them to goroutines
// and package mpi to processes; package transporttest checks both.
//
// Ranks here are always the world's. No method waits for a peer, except Park and Fail.
package transport

import "time"

// MaxBody is how many bytes a note to any rank can carry.
const MaxBody = 8 << 10

// Header is a note's fixed part. A transport carries it and does not read it.
type Header struct {
	Comm      uint64
	Call      uint64
	Signature [3]uint64
	Source    int32 // the sender's rank in Comm
	Kind      uint16
	Form      uint16
}

// Note is a small message. It is valid until the next Poll.
type Note struct {
	From int
	Header
	Body []byte // aligned to 8 bytes
}

// Transfer is a bulk send or receive in flight.
type Transfer interface {
	// Done reports whether the buffer is the caller's again. Once it has said so, it must not be called again.
	Done() bool
}

// Instant is a transfer that is over as soon as it starts, or never is because the world has failed.
type Instant bool

// Done implements [Transfer].
func (i Instant) Done() bool { return bool(i) }

// Address says where bytes lie in a rank's memory, in a form that its near ranks can use.
type Address uint64

// Private is the address of memory that no other rank can reach.
const Private Address = 0

// Transport is one rank's end of a world. Only Wake may be called from another goroutine.
// A fault in the transport itself shows as a failure notice.
type Transport interface {
	Rank() int
	Size() int
	Name() string

	Notes
	Bulk
	Memory
	Waiting
	Failure
	Channels
	Groups
}

// Notes are copied when posted, and those from one rank to another arrive in order.
type Notes interface {
	// Post sends a note, or returns false if the receiver has no room now.
	Post(to int, h *Header, body []byte) bool
	// NoteLimit returns the most bytes in a note between this rank and another: MaxBody or more.
	NoteLimit(rank int) int
	// Unsent counts the notes that may not arrive if this rank now makes no more calls.
	Unsent() int
	// Poll returns the next note from any rank, or nil if there is none at hand. It also keeps bulk transfers moving.
	Poll() *Note
}

// Bulk transfers move any number of bytes from buffer to buffer. The sender tells
// the receiver the tag and the exact size in a note.
type Bulk interface {
	Send(to int, data []byte) (tag int, t Transfer)
	Receive(from, tag int, data []byte) Transfer
}

// Memory is what ranks on one node share.
type Memory interface {
	// Near reports whether this rank can reach rank's shared memory. It is symmetric and transitive.
	Near(rank int) bool
	// Alloc returns n > 0 zeroed bytes that near ranks can reach.
	Alloc(n int) ([]byte, error)
	// Free takes back a whole block from Alloc. Its addresses stay mapped.
	Free(block []byte)
	// Retire takes back a block's memory, but keeps Alloc off its addresses. It reports whether Go's
	// collector sees to those, once no slice is left. If not, Free does.
	Retire(block []byte) (collected bool)
	// Reserve adds n to a count of bytes that near ranks keep together, and returns the sum.
	Reserve(n int64) int64
	// Locate returns b's address, or Private. The caller keeps b alive while peers use it.
	Locate(b []byte) Address
	// Reach returns n bytes of a near rank's memory, or nil with a failure notice.
	// They may be touched only between Enter and Leave.
	Reach(rank int, at Address, n int) []byte
	// Enter starts a visit to other ranks' memory, unless the world has failed.
	Enter() bool
	// Leave ends the visit.
	Leave()
}

// Waiting lets a rank with nothing to do give up its core.
type Waiting interface {
	// Crowded reports whether the node has more ranks than cores, so that spinning is waste.
	Crowded() bool
	// Yield lets another rank run.
	Yield()
	// Park sleeps until a note or the failure notice comes, or Wake is called, and at most for limit.
	// A transport that has to poll returns sooner: after a small part of idle, the time waited so far.
	// It polls far less often if the rank is deserted: what it waits for cannot move until a peer turns up.
	Park(idle, limit time.Duration, deserted bool)
	// Streaming reports whether a transfer is under way that may need its peer to keep polling.
	Streaming() bool
	// Wake ends a Park that is under way.
	Wake()
	// Nudge ends the present or next Park of a near rank, for news that is not a note.
	Nudge(rank int)
}

// Failure ends a world for good.
type Failure interface {
	// Fail gives every rank the notice, unless there is one already. It returns when
	// no rank and no transfer will touch this rank's buffers again.
	Fail(notice string)
	// Notice returns the failure notice once Poll has brought it here, and "" until then.
	Notice() string
}
