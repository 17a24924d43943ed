package gs

import (
	"math/bits"

	"github.com/riffle-go/riffle/internal/mem"
)

// A table keeps a value for each key, in the order in which the keys first came.
type table[V any] struct {
	rows  []row[V]
	room  int      // for rows, before the table must grow
	cells []uint32 // open addressing, at most half full: a row's position plus one
	bits  int      // of a cell's index
	sink  int64    // keeps the compiler from dropping warm's loads
}

type row[V any] struct {
	key   int64
	value V
}

func scramble(key int64) uint64 { return uint64(key) * 0x9e3779b97f4a7c15 }

// reset empties the table, and makes room for n rows.
func (t *table[V]) reset(n int) {
	t.rows = t.rows[:0]
	t.reserve(n)
}

// reserve makes room for n rows in all.
func (t *table[V]) reserve(n int) {
	t.room, t.bits = n, bits.Len(uint(2*n))
	t.rows, t.cells = withRoom(t.rows, n), cleared(t.cells, 1<<t.bits)
	for i := range t.rows {
		*t.cell(t.rows[i].key) = uint32(i + 1)
	}
}

func (t *table[V]) full() bool { return len(t.rows) == t.room }

// find returns the position of a key's row, which it adds if there is none. The table must not be full.
func (t *table[V]) find(key int64) uint32 {
	cell := t.cell(key)
	if *cell == 0 {
		t.rows = append(t.rows, row[V]{key: key})
		*cell = uint32(len(t.rows))
	}
	return *cell - 1
}

func (t *table[V]) outgrowsCache() bool { return len(t.rows) > cachedRows }

// warm fetches what finding a key will need first. It has no branch, so the cache misses of many calls overlap.
// The table must not be empty.
func (t *table[V]) warm(key int64) {
	position := t.cells[t.first(key)&uint64(len(t.cells)-1)]
	t.sink += t.rows[(uint64(position)-1)&^uint64((int64(position)-1)>>63)].key
}

// first returns the cell that a key tries first. Nearby keys get nearby cells, where they cannot collide with each other.
func (t *table[V]) first(key int64) uint64 { return uint64(key) + scramble(key>>(t.bits&63))>>32 }

// cell returns where a key is or belongs. After the first try each key goes its own way.
func (t *table[V]) cell(key int64) *uint32 {
	i := t.first(key)
	for {
		if cell := &t.cells[i&uint64(len(t.cells)-1)]; *cell == 0 || t.rows[*cell-1].key == key {
			return cell
		}
		i += scramble(key)>>32 | 1
	}
}

// withRoom returns s with a capacity of at least n.
func withRoom[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s
	}
	return append(mem.Make[T](n)[:0], s...)
}

// cleared returns n zeros, in s's memory if that is large enough.
func cleared[T any](s []T, n int) []T {
	if n > cap(s) {
		return mem.Make[T](n)
	}
	clear(s[:n])
	return s[:n]
}
