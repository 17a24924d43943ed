package world

import (
	"fmt"
	"time"

	"github.com/riffle-go/riffle/internal/transport"
)

// Two ranks that disagree about a call cannot tell which is wrong, so the one that notices asks others what they called.
// The world fails whatever they say: time decides only whether their word is heard.
const (
	witnesses   = 4 // at most
	witnessWait = 200 * time.Millisecond
)

// mismatch fails the world because a note does not fit this rank's call, which may be forgotten.
func (r *rank) mismatch(n *transport.Note) {
	type party struct {
		rank int
		verb Verb
		call string
	}
	theirs := *n // asking overwrites n
	sig := signatureOf(theirs.Signature)
	odd, usual := party{r.id, sig.Verb, "something else"}, party{theirs.From, sig.Verb, sig.String()}
	if own := r.recall(&theirs.Header); own != nil {
		sig = signatureOf(own.Signature)
		odd.verb, odd.call = sig.Verb, sig.String()
		reordered := odd.call == usual.call
		if reordered {
			odd.call += fmt.Sprint(" after ", placeOf(own.Signature).after())
			usual.call += fmt.Sprint(" after ", placeOf(theirs.Signature).after())
		}
		if r.upheld(own, &theirs) {
			odd, usual = usual, odd
		}
		if reordered {
			usual.call += ", in another order among the calls on other communicators,"
		}
	}
	_ = r.fail(&Error{Call: odd.verb.String(), Rank: odd.rank, Err: fmt.Errorf(
		"%w: call %d is %s here, but %s on rank %d", ErrMismatch, theirs.Call, odd.call, usual.call, usual.rank)})
}

// upheld reports whether a third rank has made this rank's call rather than the other's. It drops all other notes.
func (r *rank) upheld(own *record, theirs *transport.Note) bool {
	var asked []int
	for step := 1; step < own.comm.size && len(asked) < witnesses; step++ {
		if peer := own.comm.WorldRank((own.comm.rank + step) % own.comm.size); peer != theirs.From {
			asked = append(asked, peer)
		}
	}
	question := own.Header
	question.Form = formQuestion
	var due time.Duration
	for start := time.Now(); len(asked) > 0 && r.check() == nil && time.Since(start) < witnessWait; {
		// A rank that has yet to make the call does not answer, and so is asked again.
		if waited := time.Since(start); waited >= due {
			due = waited + waited/4 + time.Millisecond
			for _, peer := range asked {
				r.transport.Post(peer, &question, nil)
			}
		}
		switch n := r.transport.Poll(); {
		case n == nil:
			r.transport.Park(time.Since(start), time.Millisecond, false)
		case n.Form == formQuestion:
			r.testify(n)
		case n.Form == formTestimony && (n.Signature == own.Signature || n.Signature == theirs.Signature):
			return n.Signature != theirs.Signature
		}
	}
	return false
}

// testify tells a rank what this one has made of the call that it asks about.
func (r *rank) testify(n *transport.Note) {
	if own := r.recall(&n.Header); own != nil {
		h := own.Header
		h.Form = formTestimony
		r.transport.Post(n.From, &h, nil)
	}
}

// A record is what a rank has made of a call.
type record struct {
	transport.Header
	comm *Comm
}

// history remembers the latest calls, so that an error can say what they were.
type history struct {
	calls [32]record
	count uint
}

func (h *history) add(c *Call) {
	h.calls[h.count%uint(len(h.calls))] = record{c.header, c.comm}
	h.count++
}

// recall returns this rank's record of the call that h is about, or nil if that is yet to come or long over.
func (r *rank) recall(h *transport.Header) *record {
	if c := r.find(h); c != nil {
		return &record{c.header, c.comm}
	}
	for i := range r.history.calls {
		if old := &r.history.calls[i]; old.Call == h.Call && old.Comm == h.Comm {
			return old
		}
	}
	return nil
}
