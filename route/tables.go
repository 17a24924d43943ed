package route

import (
	"bytes"
	"slices"
	"sync"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
)

// tables is the bulk of a route's memory.
type tables struct {
	items, slots side
	arrivals     []engine.Count
	scratch      []int
	seen         []byte
}

// spareTables holds those of a rank's closed routes until the garbage collector wants them. Fresh memory costs more than planning does.
type spareTables struct{ sync.Pool }

// ints returns scratch space.
func (t *tables) ints(n int) []int {
	t.scratch = mem.Resize(t.scratch, n)
	return t.scratch
}

// repeats reports whether any of ids, which are below end, is there twice. It may reorder them.
func (t *tables) repeats(ids []int, end int) bool {
	if end/32 > len(ids) {
		slices.Sort(ids)
		return len(slices.Compact(ids)) < len(ids)
	}
	// With a byte for each id and not a bit, no store waits for another.
	t.seen = mem.Resize(t.seen, end)
	seen := t.seen
	clear(seen)
	for _, id := range ids {
		seen[id] = 1
	}
	return bytes.Count(seen, []byte{1}) < len(ids)
}
