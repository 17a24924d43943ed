package world

import "github.com/riffle-go/riffle/internal/transport"

// postbag holds notes that cannot be passed on yet.
type postbag struct {
	early  map[callKey]*heldNote // came before their call began; each a list, newest first
	outbox []*heldNote           // found no room at their receiver; oldest first
	backed map[int]int           // by receiver: the last pass over the outbox in which it had no room
	pass   int
	spare  *heldNote
}

type callKey struct{ comm, call uint64 }

type heldNote struct {
	transport.Note // in the outbox, From is the receiver
	sender         *Call
	next           *heldNote
}

func (p *postbag) hold(peer int, h *transport.Header, body []byte) *heldNote {
	held := p.spare
	if held == nil {
		held = new(heldNote)
	}
	p.spare = held.next
	held.Note = transport.Note{From: peer, Header: *h, Body: append(held.Body[:0], body...)}
	return held
}

func (p *postbag) recycle(held *heldNote) {
	held.sender, held.next, p.spare = nil, p.spare, held
}

// post sends a note with the call's header, now or, behind the others to that rank, as soon as there is room.
func (r *rank) post(c *Call, to int, body []byte) {
	if _, behind := r.backed[to]; !behind && r.transport.Post(to, &c.header, body) {
		return
	}
	if r.backed == nil {
		r.backed = map[int]int{}
	}
	held := r.hold(to, &c.header, body)
	held.sender = c
	c.queued++
	r.outbox, r.backed[to] = append(r.outbox, held), r.pass
}

// flush tries the outbox again, and reports whether any note went.
func (r *rank) flush() bool {
	r.pass++
	kept := r.outbox[:0]
	for _, held := range r.outbox {
		if to := held.From; r.backed[to] == r.pass || !r.transport.Post(to, &held.Header, held.Body) {
			kept, r.backed[to] = append(kept, held), r.pass
		} else {
			delete(r.backed, to)
			held.sender.queued--
			r.recycle(held)
		}
	}
	went := len(kept) < len(r.outbox)
	r.outbox = kept
	return went
}

// receive routes a message to its call.
func (r *rank) receive(n *transport.Note) {
	switch call := r.find(&n.Header); {
	case call != nil:
		call.deliver(n)
	case r.begun(&n.Header):
		r.mismatch(n)
	case r.returned:
		_ = r.returnedEarly(n)
	default:
		if r.early == nil {
			r.early = map[callKey]*heldNote{}
		}
		key, held := callKey{n.Comm, n.Call}, r.hold(n.From, &n.Header, n.Body)
		held.next, r.early[key] = r.early[key], held
	}
}

func (r *rank) deliverEarly(c *Call) {
	if len(r.early) == 0 {
		return
	}
	key := callKey{c.header.Comm, c.header.Call}
	var oldest *heldNote
	for held := r.early[key]; held != nil; {
		held.next, oldest, held = oldest, held, held.next
	}
	delete(r.early, key)
	for oldest != nil && r.failure == nil {
		held := oldest
		oldest = held.next
		c.deliver(&held.Note)
		r.recycle(held)
	}
}

// find returns the call in flight that h is about, or nil.
func (r *rank) find(h *transport.Header) *Call {
	for _, c := range r.active {
		if c.header.Call == h.Call && c.header.Comm == h.Comm {
			return c
		}
	}
	return nil
}

func (r *rank) begun(h *transport.Header) bool {
	calls := r.calls[h.Comm]
	return calls != nil && h.Call <= *calls
}
