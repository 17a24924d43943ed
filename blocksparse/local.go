package blocksparse

import "github.com/riffle-go/riffle/internal/mem"

// tickWork multiplies one tick's packs, a stint at a time: each panel of B by each row of A.
type tickWork struct {
	*product
	depth    int // block rows in the tick
	row, end int // the blocks at which A's next row and B's next panel start
	flops    int64
	done     bool
	last     bool // no later work adds to the rows that this does
}

func (t *tickWork) stint(a, b pack) {
	if t.scalar {
		t.scalarStint(a.scalars, b.scalars)
		return
	}
	t.gemm.A, t.gemm.B = a.values, b.values
	for work := 0; work < stintWork && !t.done; {
		if t.row == 0 {
			if t.done = t.end == len(b.blocks) || len(a.blocks) == 0; t.done {
				break
			}
			t.end = t.panel.load(b, t.end, t.depth, t.c.cols)
		}
		end := a.lineEnd(t.row)
		work += t.multiplyRow(a.blocks[t.row:end])
		if t.row, t.done = end, t.spare < 0; end == len(a.blocks) {
			t.row = 0
		}
	}
	t.gemm.A, t.gemm.B = nil, nil
}

// multiplyRow adds a row of A times the panel to C, and returns a measure of the work.
func (t *tickWork) multiplyRow(row []packed) (work int) {
	c, p, slot := t.c, &t.panel, row[0].line
	met := p.meet(row, t.cutoffs[slot])
	if len(met) == 0 {
		return len(row)
	}
	index, m := c.index[slot], c.rows.sizes[c.rows.local[slot]]
	at, _ := search(index, p.columns[met[0]].col)
	t.added = t.added[:0]
	for ; len(met) > 0; met = met[1:] {
		col, products, depth := p.take(met)
		for at < len(index) && index[at].col < col {
			at++
		}
		n, fresh := c.cols.size(col), at == len(index) || index[at].col != col
		var block place
		switch {
		case !fresh:
			block = index[at].place
		case t.retain:
			continue
		default:
			if t.spare -= m*n + indexValues; t.spare < 0 {
				continue
			}
			block = c.values.take(m * n)
			t.added = append(t.added, stored{col, block})
		}
		t.gemm.Add(c.values.at(block, m*n), m, n, products, fresh)
		t.flops += 2 * int64(m*n) * int64(depth)
		work += (m + blockOverhead) * (n + blockOverhead) * (depth + blockOverhead)
	}
	t.merge(slot, at)
	return work
}

// takeIndex returns an empty row with some capacity. Rows share large allocations, which cost far less to touch first.
func (p *product) takeIndex(n int) []stored {
	if p.indexTaken += n; n > len(p.indexRoom) {
		p.indexRoom = mem.Make[stored](max(n, min(p.indexTaken, mostIndexSlab)))
	}
	row := p.indexRoom[:0:n]
	p.indexRoom = p.indexRoom[n:]
	return row
}

// merge inserts the added blocks into a row's index, all before position end. Both are in order.
func (t *tickWork) merge(slot int32, end int) {
	row, added := t.c.index[slot], t.added
	if len(added) == 0 {
		return
	}
	if need := len(row) + len(added); need > cap(row) {
		if !t.last {
			need = min(2*need, len(t.c.cols.local))
		}
		row = append(t.takeIndex(need), row...)
	}
	row = row[:len(row)+len(added)]
	copy(row[end+len(added):], row[end:])
	for n := len(added); n > 0; {
		if last := &row[end+n-1]; end > 0 && row[end-1].col > added[n-1].col {
			end--
			*last = row[end]
		} else {
			n--
			*last = added[n]
		}
	}
	t.c.index[slot] = row
}
