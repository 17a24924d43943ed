package world

import "github.com/riffle-go/riffle/internal/transport"

// Observer is told what one rank does, on that rank's goroutine.
type Observer interface {
	// Posted is called for each note that has gone, with the handler of its call.
	Posted(h Handler)
	// Opened and Closed are called around each [Talk].
	Opened(verb Verb)
	Closed()
	// Passed is called for each segment of an array that a Talk sends to a rank of the world, or receives from it.
	Passed(rank, sent, received int)
}

// observed stands in for a rank's transport, so that a rank without an observer pays nothing.
type observed struct {
	transport.Transport
	rank     *rank
	observer Observer
}

// Observe gives this rank its one observer.
func (c *Comm) Observe(o Observer) { c.local.transport = &observed{c.local.transport, c.local, o} }

// Observer returns this rank's observer, or nil if it has none or has returned.
func (c *Comm) Observer() Observer {
	if t, ok := c.local.transport.(*observed); ok && !c.local.returned {
		return t.observer
	}
	return nil
}

// Post leaves out probes, whose number depends on how long a rank happened to wait.
func (t *observed) Post(to int, h *transport.Header, body []byte) bool {
	if !t.Transport.Post(to, h, body) {
		return false
	}
	if call := t.rank.find(h); call != nil && !IsProbe(h) && !t.rank.returned {
		t.observer.Posted(call.handler)
	}
	return true
}
