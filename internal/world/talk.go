package world

import (
	"fmt"
	"slices"

	"github.com/riffle-go/riffle/internal/mem"
)

// keepScratch is the most bytes in a buffer that a Talk keeps for the next one.
const keepScratch = 1 << 20

// Talk is a blocking call written as plain sends and receives. After a failure its methods
// do nothing, and Close returns the error. A rank has one Talk open at a time.
type Talk struct {
	call     Call
	comm     *Comm
	observer Observer
	err      error
	letters  []Message // arrived and unread, oldest first, each with its own copy of the body
	spare    [][]byte
	awaited  int
	kind     Kind
	listened bool // it has waited for a message
	scratch  [3][]byte
	loans    []loan // oldest first
	word     [8]byte
}

// Open begins a blocking call.
func (c *Comm) Open(sig Signature) *Talk {
	t := &c.local.talk
	t.comm, t.awaited, t.listened = c, Nobody, false
	if t.observer = c.Observer(); t.observer != nil {
		t.observer.Opened(sig.Verb)
	}
	t.err = c.Begin(&t.call, sig, (*talkHandler)(t))
	return t
}

// Close ends the call once all that it sent has gone.
func (t *Talk) Close() error {
	if t.settle(0); t.err == nil && (!t.listened || !t.call.Flushed()) {
		t.err = t.call.Await(t.call.Flushed) // even a call that only sent hears the news
	}
	if t.err == nil && len(t.letters) > 0 {
		t.err = t.call.Fail(fmt.Errorf("%w: rank %d sent what this rank did not expect", ErrMismatch, t.comm.WorldRank(t.letters[0].From)))
	}
	if t.call.End(); t.observer != nil {
		t.observer.Closed()
	}
	for i, s := range t.scratch {
		if cap(s) > keepScratch {
			t.scratch[i] = nil
		}
	}
	return t.err
}

// Send starts a message. The data must stay as it is until Flush or Close.
func (t *Talk) Send(to int, kind Kind, data []byte) { t.call.Send(to, kind, data) }

// Flush waits until all that was sent has gone.
func (t *Talk) Flush() {
	if t.err == nil && !t.call.Flushed() {
		t.err = t.call.Await(t.call.Flushed)
	}
}

// Receive waits for the next message of a kind from a peer, and returns it in buf's memory if that has room.
// After a failure it returns nil.
func (t *Talk) Receive(from int, kind Kind, buf []byte) []byte {
	t.awaited, t.kind = from, kind
	if t.err == nil && t.wanted() < 0 {
		t.err, t.listened = t.call.Await(func() bool { return t.wanted() >= 0 }), true
	}
	if t.err != nil {
		return nil
	}
	i := t.wanted()
	m := t.letters[i]
	t.letters, t.awaited = slices.Delete(t.letters, i, i+1), Nobody

	buf = mem.Resize(buf, m.Size)
	if !m.Bulk {
		copy(buf, m.Body)
		t.spare = append(t.spare, m.Body)
	} else if t.err = t.call.Await(t.call.Fetch(m, buf).Done); t.err != nil {
		return nil
	}
	return buf
}

func (t *Talk) wanted() int {
	for i := range t.letters {
		if m := &t.letters[i]; m.From == t.awaited && m.Kind == t.kind {
			return i
		}
	}
	return -1
}

// talkHandler keeps the Handler methods out of Talk's own.
type talkHandler Talk

func (h *talkHandler) Handle(m Message) {
	if !m.Bulk {
		var buf []byte
		if last := len(h.spare) - 1; last >= 0 {
			buf, h.spare = h.spare[last], h.spare[:last]
		}
		m.Body = append(buf[:0], m.Body...)
	}
	h.letters = append(h.letters, m)
}

func (h *talkHandler) Awaited() int {
	if (*Talk)(h).wanted() >= 0 {
		return Nobody
	}
	return h.awaited
}

func (*talkHandler) Advance() bool               { return false }
func (*talkHandler) Conflicts([]byte, bool) bool { return false }
