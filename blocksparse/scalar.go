package blocksparse

import (
	"math"
	"math/bits"

	"github.com/riffle-go/riffle/internal/mem"
)

// Where every block is 1 x 1, sorting products for a kernel would cost many times what they do.
// Each row of C is then summed in a dense row, from the rows of B that A's row names.

// scalar is an element in a pack. A's are in order of line, which is a slot. B's are in order of k, and line is C's column itself.
type scalar struct {
	line, k int32
	value   float64
}

// denseRow is a row of C in the making. Between rows its sums and marks are all zero.
type denseRow struct {
	sums []float64
	// A bit for each column that has a product, one for each word of those that is not zero, and so again. They give the columns in order.
	marks  [3][]uint64
	met    []int32
	starts []int   // by k: where B's row starts; then their end
	sink   float64 // of loads that only warm the cache
}

func (d *denseRow) load(b []scalar, depth, cols int) {
	if len(d.sums) != cols {
		d.sums = mem.Make[float64](cols)
		for level := range d.marks {
			d.marks[level] = make([]uint64, cols>>(6*(level+1))+1)
		}
	}
	d.starts = mem.Resize(d.starts, depth+1)
	clear(d.starts)
	for n, y := range b {
		d.starts[y.k+1] = n + 1
	}
	for k := range depth {
		d.starts[k+1] = max(d.starts[k+1], d.starts[k])
	}
}

// warm touches the rows of B that some elements of A need. No load waits for a branch here, so their misses overlap.
func (d *denseRow) warm(a, b []scalar) {
	sum := 0.0
	for _, x := range a {
		sum += b[min(d.starts[x.k], len(b)-1)].value + b[max(d.starts[x.k+1], 1)-1].value
	}
	d.sink = sum
}

// add adds a multiple of a row of B, and returns how many of the products reached cutoff.
func (d *denseRow) add(factor float64, b []scalar, cutoff float64) int {
	sums, low, middle, high, count := d.sums, d.marks[0], d.marks[1], d.marks[2], len(b)
	for _, y := range b {
		col, product := uint32(y.line), factor*y.value
		if cutoff > 0 && math.Abs(product) < cutoff {
			count--
			continue
		}
		sums[col] += product
		low[col>>6] |= 1 << (col & 63)
		middle[col>>12] |= 1 << (col >> 6 & 63)
		high[col>>18] |= 1 << (col >> 12 & 63)
	}
	return count
}

// columns returns those that have products, in order, and clears their marks.
func (d *denseRow) columns() []int32 {
	met, low, middle := d.met[:0], d.marks[0], d.marks[1]
	for h, high := range d.marks[2] {
		for d.marks[2][h] = 0; high != 0; high &= high - 1 {
			m := h<<6 + bits.TrailingZeros64(high)
			for word := middle[m]; word != 0; word &= word - 1 {
				l := m<<6 + bits.TrailingZeros64(word)
				for word := low[l]; word != 0; word &= word - 1 {
					met = append(met, int32(l<<6+bits.TrailingZeros64(word)))
				}
				low[l] = 0
			}
			middle[m] = 0
		}
	}
	d.met = met
	return met
}

func (t *tickWork) scalarStint(a, b []scalar) {
	if t.done = len(a) == 0 || len(b) == 0; t.done {
		return
	}
	d := &t.dense
	if t.row == 0 {
		d.load(b, t.depth, len(t.c.cols.sizes))
	}
	for work, n, warmed := 0, t.row, t.row; work < stintWork/scalarWork && !t.done; {
		slot, products := a[n].line, 0
		for ; n < len(a) && a[n].line == slot; n++ {
			if n == warmed {
				warmed = min(n+warmedRows, len(a))
				d.warm(a[n:warmed], b)
			}
			products += d.add(a[n].value, b[d.starts[a[n].k]:d.starts[a[n].k+1]], t.cutoffs[slot])
		}
		t.storeRow(slot)
		t.flops, work = t.flops+2*int64(products), work+products+1
		t.row, t.done = n, n == len(a) || t.spare < 0
	}
}

// storeRow adds the dense row to C.
func (t *tickWork) storeRow(slot int32) {
	index, values, sums, added, at := t.c.index[slot], &t.c.values, t.dense.sums, t.added[:0], 0
	for _, col := range t.dense.columns() {
		for at < len(index) && index[at].col < int(col) {
			at++
		}
		if at < len(index) && index[at].col == int(col) {
			values.at(index[at].place, 1)[0] += sums[col]
		} else {
			p := values.take(1)
			values.at(p, 1)[0], added = sums[col], append(added, stored{int(col), p})
		}
		sums[col] = 0
	}
	t.added, t.spare = added, t.spare-len(added)*(1+indexValues)
	t.merge(slot, at)
}
