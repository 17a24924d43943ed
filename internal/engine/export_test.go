package engine

import "github.com/riffle-go/riffle/internal/world"

// LastPath names the path that the latest operation took with the first neighbour.
func (p *Plan) LastPath() string {
	pair := &p.idle.Idle()[0].pairs[0]
	return map[path]string{pathSegments: "message", pathPull: "pull", pathPush: "push", pathRing: "ring"}[max(pair.in.path, pair.out.path)]
}

// Chunks counts this rank's free chunks, and those that it has made.
func (p *Plan) Chunks() (free, made int) {
	pool := world.Kept[chunkPool](p.comm)
	return len(pool.free), len(pool.made)
}
