package engine

import (
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/world"
)

// A chunk is chunkSize bytes of shared memory, through which private memory goes to near ranks.
// Ranks trade them, so it may lie in the memory of any rank on the node.
type chunk struct {
	home    int // in the world
	address transport.Address
}

func appendChunk(b []byte, c chunk) []byte { return appendWord(appendWord(b, c.home), int(c.address)) }

func nextChunk(b *[]byte) chunk { return chunk{nextWord(b), transport.Address(nextWord(b))} }

// chunkPool is a rank's free chunks. All of its plans draw on it, so its size does not grow with plans or neighbours.
type chunkPool struct {
	free []chunk  // the last is the likeliest to be in cache
	made [][]byte // kept alive, since chunks are bare addresses

	unasked int // chunks sent to ranks that have not yet been heard from in that call
}

// take returns a free chunk, or false if there is none now.
func (p *chunkPool) take(c *world.Comm) (chunk, bool, error) {
	if last := len(p.free) - 1; last >= 0 {
		taken := p.free[last]
		p.free = p.free[:last]
		return taken, true, nil
	}
	if len(p.made) == mostChunks {
		return chunk{}, false, nil
	}
	block, err := c.Memory().Alloc(chunkSize)
	if err != nil {
		return chunk{}, false, err
	}
	p.made = append(p.made, block)
	return chunk{c.WorldRank(c.Rank()), c.Memory().Locate(block)}, true, nil
}

func (p *chunkPool) give(c chunk) { p.free = append(p.free, c) }

func (o *operation) pool() *chunkPool {
	if o.chunkPool == nil {
		o.chunkPool = world.Kept[chunkPool](o.plan.comm)
	}
	return o.chunkPool
}
