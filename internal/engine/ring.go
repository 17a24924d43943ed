package engine

import (
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/world"
)

// A chunk note holds the chunk's number, its address, and the position at which its piece ends.
// The answer holds the number.

// fillChunk packs and sends a lane's next piece, if there is a chunk for it.
func (o *operation) fillChunk(l *lane) bool {
	if l.moved == l.total || l.chunks == chunksInFlight {
		return false
	}
	c := o.plan.comm
	number, err := c.Chunks().Take()
	if err != nil {
		_ = o.call.Fail(err)
	}
	if number < 0 {
		return false
	}
	chunk, hi := c.Chunks().Bytes(number), o.cut(l, world.ChunkSize)
	o.pack(l, chunk, hi)
	l.chunks++
	o.note = appendWord(appendWord(appendWord(o.note[:0], number), int(c.Memory().Locate(chunk))), hi)
	o.call.Send(l.pair.rank, kindChunk, o.note)
	return true
}

func (o *operation) drainChunk(l *lane, note []byte) {
	answer := note[:8]
	_, address, hi := nextWord(&note), transport.Address(nextWord(&note)), nextWord(&note)
	c := o.plan.comm
	if !c.Memory().Enter() {
		return
	}
	defer c.Memory().Leave()
	if chunk := c.Memory().Reach(c.WorldRank(l.pair.rank), address, (hi-l.moved)*o.width); chunk != nil {
		span := o.metered.Enter(stats.Unpack)
		o.arrive(l, chunk, hi)
		span.End()
		o.call.Send(l.pair.rank, kindFreed, answer)
	}
}

func (o *operation) freeChunk(l *lane, note []byte) {
	o.plan.comm.Chunks().Give(nextWord(&note))
	if l.chunks--; l.chunks == 0 && l.moved == l.total {
		o.complete(l)
	}
}
