package world

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// Kind tells a call's messages apart. Each handler has its own meanings for it.
type Kind uint16

// The forms of a note.
const (
	formInline   = iota // the body is the message
	formBulk            // the body is the tag and the size of a bulk transfer
	formProbe           // the sender is waiting for this call: see probe.go
	formFinished        // an answer to a probe
	formConfirm         // the message is inline, and wants a receipt
	formReceipt
	formQuestion  // what did the receiver make of this call? See mismatch.go
	formTestimony // the answer
)

// A rank that only sends could run ever further ahead of a peer, which would have to keep all its notes. So about
// one call in this many, picked by its stamp so as to fall in step with no loop, waits until its messages have been read.
const confirmEvery = 256

// Message is what a peer sent to a call.
type Message struct {
	From int // in the call's communicator
	Kind Kind
	Size int
	// Body is the message itself, valid only during Handle. If Bulk is set, Fetch gets it instead.
	Body []byte
	Bulk bool
	tag  int
}

// Handler is the logic of a call. Its methods never wait.
type Handler interface {
	// Handle takes a message.
	Handle(m Message)
	// Advance does some of the work that is possible now, and reports whether there was any.
	Advance() bool
	// Awaited returns a peer that must still send this call a message, or Nobody.
	Awaited() int
	// Conflicts reports whether reading b, or writing it, would disturb the call.
	Conflicts(b []byte, writing bool) bool
}

// Nobody is not a rank.
const Nobody = -1

// Call is this rank's part in one collective call, from Begin to End. It may then be used again.
type Call struct {
	comm        *Comm
	header      transport.Header
	handler     Handler
	queued      int // notes waiting for room at their receivers
	sends       []pendingSend
	unconfirmed []int // peers that owe a receipt
	fetched     int   // the peer of the latest Fetch, or Nobody
	confirms    bool
	stall       stall
	bulk        [16]byte
}

type pendingSend struct {
	to       int
	transfer transport.Transfer
}

// Begin makes call the next on c, and hands h the messages that came for it early.
func (c *Comm) Begin(call *Call, sig Signature, h Handler) error {
	r := c.local
	*c.calls++
	call.comm, call.handler, call.stall, call.fetched = c, h, stall{}, Nobody
	sig.Verb, sig.Fields = r.outer.name(sig.Verb), max(sig.Fields, r.outer.fields)
	call.header = transport.Header{Comm: c.id, Call: *c.calls, Signature: sig.words(), Source: int32(c.rank)}
	if call == &r.talk.call {
		call.header.Signature[0] |= uint64(c.tick(sig.Verb)) << placeShift
	}
	if r.check() != nil {
		return r.failureIn(sig.Verb)
	}
	r.active = append(r.active, call)
	r.history.add(call)

	share := call.Stamp()
	call.confirms = *c.calls > confirmEvery && share%confirmEvery == 0
	if r.balance += share; c.rank == 0 {
		r.balance -= share * uint64(c.size)
	}
	r.deliverEarly(call)
	return r.failureIn(sig.Verb)
}

// End retires a call that has got all its messages and is Flushed, or whose world has failed.
func (c *Call) End() {
	r := c.comm.local
	if i := slices.Index(r.active, c); i >= 0 {
		r.active = slices.Delete(r.active, i, i+1)
	}
}

// Verb returns which call this is.
func (c *Call) Verb() Verb { return signatureOf(c.header.Signature).Verb }

// Fail ends the world with err as this rank's error in the call, and returns the world's failure.
func (c *Call) Fail(err error) error {
	r := c.comm.local
	_ = r.fail(&Error{Call: c.Verb().String(), Rank: r.id, Err: err})
	return r.failureIn(c.Verb())
}

// Send starts a message to a peer's part in the call. Up to [Comm.NoteLimit] bytes are copied at once.
// More must stay as they are until Flushed.
func (c *Call) Send(to int, kind Kind, data []byte) {
	r := c.comm.local
	if r.failure != nil {
		return
	}
	c.header.Kind, c.header.Form = uint16(kind), formInline
	if len(data) > transport.MaxBody && len(data) > c.comm.NoteLimit(to) {
		tag, transfer := r.transport.Send(c.comm.WorldRank(to), data)
		c.sends = append(c.sends, pendingSend{to, transfer})
		binary.LittleEndian.PutUint64(c.bulk[:], uint64(tag))
		binary.LittleEndian.PutUint64(c.bulk[8:], uint64(len(data)))
		c.header.Form, data = formBulk, c.bulk[:]
	} else if c.confirms {
		c.header.Form, c.unconfirmed = formConfirm, append(c.unconfirmed, to)
	}
	r.post(c, c.comm.WorldRank(to), data)
}

// Fetch starts to receive a bulk message into its size in bytes.
func (c *Call) Fetch(m Message, into []byte) transport.Transfer {
	c.fetched = m.From
	return c.comm.local.transport.Receive(c.comm.WorldRank(m.From), m.tag, into[:m.Size])
}

// NoteLimit returns the most bytes that go to a rank in one note.
func (c *Comm) NoteLimit(rank int) int { return c.local.transport.NoteLimit(c.WorldRank(rank)) }

// Backlog counts the call's notes that wait for room, and this rank's that wait for the network.
func (c *Call) Backlog() int { return c.queued + c.comm.local.transport.Unsent() }

// Listen is [transport.Channels.Listen] for a rank of c.
func (c *Comm) Listen(from int, buffer []byte) (int, transport.Persistent) {
	return c.local.transport.Listen(c.WorldRank(from), buffer)
}

// Connect is [transport.Channels.Connect] for a rank of c.
func (c *Comm) Connect(to, tag int, data []byte) transport.Persistent {
	return c.local.transport.Connect(c.WorldRank(to), tag, data)
}

// Stamp returns a hash of the call's name and signature.
func (c *Call) Stamp() uint64 {
	h := &c.header
	return hash(h.Comm, h.Call, h.Signature[0], h.Signature[1], h.Signature[2])
}

// Flushed reports whether all that the call has sent needs nothing more from this rank.
func (c *Call) Flushed() bool {
	if len(c.sends) > 0 {
		c.sends = slices.DeleteFunc(c.sends, func(s pendingSend) bool { return s.transfer.Done() })
	}
	return len(c.sends)+len(c.unconfirmed) == 0 && c.queued == 0 && c.comm.local.transport.Unsent() == 0
}

// deliver checks a note's signature and hands it over.
func (c *Call) deliver(n *transport.Note) {
	if n.Signature != c.header.Signature {
		c.comm.local.mismatch(n)
		return
	}
	m := Message{From: int(n.Source), Kind: Kind(n.Kind), Size: len(n.Body), Body: n.Body}
	c.stall = stall{}
	switch n.Form {
	case formReceipt:
		i := slices.Index(c.unconfirmed, m.From)
		c.unconfirmed = slices.Delete(c.unconfirmed, i, i+1)
		return
	case formConfirm:
		c.header.Form = formReceipt
		c.comm.local.post(c, n.From, nil)
	case formBulk:
		m.tag, m.Size = int(binary.LittleEndian.Uint64(n.Body)), int(binary.LittleEndian.Uint64(n.Body[8:]))
		m.Bulk, m.Body = true, nil
	}
	c.handler.Handle(m)
}

// CheckIdle returns an error if reading the named bytes, or writing them, would disturb a call in flight, or if they are freed.
func (c *Comm) CheckIdle(name string, b []byte, writing bool) error {
	if err := c.InUse(b, writing); err != nil {
		return fmt.Errorf("%s is %w", name, err)
	}
	return nil
}

// CheckList is [Comm.CheckIdle] for a list that a call reads before it returns.
func CheckList[T any](c *Comm, name string, list []T) error {
	return c.CheckIdle(name, mem.Bytes(list), false)
}

// InUse is CheckIdle without the name, which may be dear to make.
func (c *Comm) InUse(b []byte, writing bool) error {
	for _, call := range c.local.active {
		if call.handler.Conflicts(b, writing) {
			return fmt.Errorf("in use by %v: wait for that first", call.Verb())
		}
	}
	if c.local.memory.isFreed(b) {
		return errFreed
	}
	return nil
}
