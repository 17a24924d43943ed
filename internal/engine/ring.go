package engine

import (
	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/stats"
)

// A chunk note holds the chunk, and the position at which its piece ends. The answer hands the chunk back.
//
// But two ranks that both send by the ring trade their first chunks, one for one, and answer none of those. Each then packs
// into the lines that it has just read, so that a line passes between the cores once for each use and not twice.
// A rank that has no chunk left is owed one by a peer with more to send, so trading cannot deadlock.
//
// A sender that has chosen the ring alone sends its first chunk at Start, without waiting to hear from the peer.

// countTrades returns how many chunks a pair will trade: as many as both lanes need.
func (o *operation) countTrades(p *pair) (n int) {
	if p.in.path != pathRing || p.out.path != pathRing {
		return 0
	}
	for in, out := 0, 0; in < p.in.total && out < p.out.total; n++ {
		in, out = o.cutFrom(&p.in, in, chunkSize), o.cutFrom(&p.out, out, chunkSize)
	}
	return n
}

// settleTrades is called once a pair's paths are known. A chunk that went before then may turn out to be a trade.
func (o *operation) settleTrades(p *pair) {
	if p.trades = o.countTrades(p); p.rung && p.out.count > 0 {
		o.pool().unasked--
		p.out.lent -= min(p.trades, 1)
		o.completeIfSent(&p.out)
	}
}

// fillChunk packs and sends a lane's next piece, if there is a chunk for it.
func (o *operation) fillChunk(l *lane) bool {
	trades := l.pair.trades
	if owed := max(0, min(l.count, trades)-l.pair.in.count); l.moved == l.total || l.lent+owed >= chunksInFlight {
		return false
	}
	if l.pair.unready && (l.count > 0 || o.pool().unasked == mostUnasked) {
		return false
	}
	taken, ok, err := o.pool().take(o.plan.comm)
	if err != nil {
		_ = o.call.Fail(err)
	}
	memory := o.plan.comm.Memory()
	if !ok || !memory.Enter() {
		return false
	}
	room := memory.Reach(taken.home, taken.address, chunkSize)
	if room != nil {
		o.pack(l, room, o.cut(l, chunkSize))
	}
	if memory.Leave(); room == nil {
		return false
	}
	o.note = appendWord(appendChunk(o.note[:0], taken), l.moved)
	o.call.Send(l.pair.rank, kindChunk, o.note)
	o.pool().unasked += flag(l.pair.unready)
	if l.count++; l.count > trades {
		l.lent++
	}
	o.completeIfSent(l)
	return true
}

// drainEarly takes in the chunk that came before this rank began, if one did.
func (o *operation) drainEarly(l *lane) bool {
	note := l.pair.early
	if len(note) == 0 {
		return false
	}
	l.pair.early = note[:0]
	o.drainChunk(l, note)
	return true
}

func (o *operation) drainChunk(l *lane, note []byte) {
	answer := note
	full, hi := nextChunk(&note), nextWord(&note)
	memory := o.plan.comm.Memory()
	if !memory.Enter() {
		return
	}
	defer memory.Leave()
	data := memory.Reach(full.home, full.address, (hi-l.moved)*o.width)
	if data == nil {
		return
	}
	span := o.metered.Enter(stats.Unpack)
	if l.count < l.pair.trades && len(data) <= claimedChunk {
		fold.Claim(o.plan.comm.Level(), data)
	}
	o.arrive(l, data, hi)
	span.End()
	if l.count++; l.count <= l.pair.trades {
		o.pool().give(full)
	} else {
		o.call.Send(l.pair.rank, kindFreed, answer)
	}
}

func (o *operation) freeChunk(l *lane, note []byte) {
	o.pool().give(nextChunk(&note))
	l.lent--
	o.completeIfSent(l)
}

func (o *operation) completeIfSent(l *lane) {
	if l.lent == 0 && l.moved == l.total {
		o.complete(l)
	}
}
