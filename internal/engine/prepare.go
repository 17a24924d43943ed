package engine

import (
	"math"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/compress"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/world"
)

// resources is what a plan's method needs. A plan shares it with its twins.
type resources struct {
	segment int         // the most bytes of items in one
	lease   world.Lease // on the next two
	group   *world.Group
	window  *world.Window
	exposed *world.Exposed
	slots   []slot // as the neighbours
	codec   compress.Codec
	stats   Stats
}

// prepare gets the resources for the plan's method. It communicates unless the defaults will do.
func (p *Plan) prepare(verb world.Verb) (err error) {
	s := &p.settings
	if p.segment = transport.MaxMessage / 2; s.Method == Auto {
		p.segment = math.MaxInt
	}
	if s.Capped || s.Method == Collective || s.Method == PutSignal {
		if err := p.agreeOnSegment(verb); err != nil {
			return err
		}
	}
	if p.group, p.window, err = s.Method.needs(p.comm, verb); p.group != nil || p.window != nil {
		p.lease = p.comm.Lease()
	}
	if err == nil && s.Method == PutSignal {
		err = p.openSlots(verb)
	}
	return err
}

func (m Method) needs(c *world.Comm, verb world.Verb) (group *world.Group, window *world.Window, err error) {
	switch recipes[m].carrier.(type) {
	case byAllToAll:
		group, err = c.Group(verb)
	case byGet, byPut:
		window, err = c.Window(verb)
	}
	return group, window, err
}

// Available returns an error if c's ranks cannot run the settings' method. It is collective.
func (s Settings) Available(c *world.Comm, verb world.Verb) error {
	_, _, err := s.Method.needs(c, verb)
	return err
}

// agreeOnSegment sizes segments for the rank with the most neighbours.
func (p *Plan) agreeOnSegment(verb world.Verb) error {
	most := []int{max(1, len(p.neighbours)), 0}
	for _, n := range p.neighbours {
		for _, s := range n.selections {
			if box, ok := s.(tiled); ok && !n.self {
				most[1] = max(most[1], box.Len()*max(box.itemWidth(), usualWidth))
			} else if s != nil && !n.self {
				most[1] = max(most[1], s.Len()*usualWidth)
			}
		}
	}
	if err := world.Reduce(p.comm, verb, arith.Max, most); err != nil {
		return err
	}
	neighbours, longest := most[0], most[1]

	rooms := 2*neighbours + 1 // and one to compress from
	switch p.settings.Method {
	case Collective:
		p.segment /= neighbours
	case PutSignal:
		p.segment = min(longest, largestSlot, allSlots/neighbours)
		rooms *= 2 // its block comes in powers of two
	case Crystal:
		rooms *= 1 + crystalRounds(p.comm) // each round has a bundle each way
	}
	if p.settings.Capped {
		p.segment = min(p.segment, p.settings.Scratch/rooms/9*8-2*mem.Line) // buffers grow by an eighth
	}
	p.segment = max(p.segment, leastSegment)
	return nil
}

// release gives back what the plan holds in the transport.
func (p *Plan) release() {
	for _, o := range p.idle.Idle() {
		o.release()
	}
	if !p.twin {
		p.window.Withdraw(p.exposed)
		p.exposed = nil
		p.lease.End()
	}
}
