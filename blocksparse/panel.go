package blocksparse

import (
	"slices"

	"github.com/riffle-go/riffle/internal/kernel/gemm"
	"github.com/riffle-go/riffle/internal/mem"
)

// panel is some columns of a pack of B, which stay in cache while all rows of A go over them.
// It sorts a row's products by the block of C that they fall on, so that the kernel visits that block once.
type panel struct {
	columns []column
	starts  []int    // by k: where its factors start; then their end
	factors []factor // the panel's blocks, by k

	// A row meets each block at most once, so a column's products fit in as many places as it has blocks.
	// One more place follows them, for the product to prefetch.
	products []gemm.Product
	met      []int32 // the columns that have products
}

type column struct {
	col         int // of C
	first, next int // its products
	depth       int // their sum
}

type factor struct {
	column int
	offset int
	norm   float64
}

// panelSize returns how many blocks of a pack, which spans depth block rows, make a panel.
func panelSize(b pack, depth int) int {
	perBlock := len(b.values)/len(b.blocks) + 1
	return max(min(max(panelBlocks, leastPanelValues/perBlock), mostPanelValues/perBlock), leastReuse*depth)
}

// load indexes the next columns of b, from one of its blocks on, and returns where they end.
func (p *panel) load(b pack, start, depth int, cols *axis) (end int) {
	p.columns = p.columns[:0]
	// The panels that are left get equal shares, so that the last is not a sliver.
	left, size := len(b.blocks)-start, panelSize(b, depth)
	for end = start; end < start+left/max(1, (left+size/2)/size); end = b.lineEnd(end) {
		first := end - start + len(p.columns)
		p.columns = append(p.columns, column{col: cols.local[b.blocks[end].line], first: first, next: first})
	}
	blocks := b.blocks[start:end]
	p.factors, p.products = mem.Resize(p.factors, len(blocks)), mem.Resize(p.products, len(blocks)+len(p.columns))
	p.met = mem.Resize(p.met, len(p.columns)+1)

	p.starts = mem.Resize(p.starts, depth+1)
	clear(p.starts)
	for _, block := range blocks {
		p.starts[block.k]++
	}
	for k := range depth {
		p.starts[k+1] += p.starts[k]
	}
	column := len(p.columns) - 1
	for n, block := range slices.Backward(blocks) {
		if n+column < p.columns[column].first {
			column--
		}
		p.starts[block.k]--
		p.factors[p.starts[block.k]] = factor{column, block.offset, block.norm}
	}
	return end
}

// meet lists the products of a row of A that reach cutoff, and returns the columns that have any, in order.
func (p *panel) meet(row []packed, cutoff float64) []int32 {
	columns, products, met, count := p.columns, p.products, p.met, 0
	for n := range row {
		a := &row[n]
		for _, b := range p.factors[p.starts[a.k]:p.starts[a.k+1]] {
			if a.norm*b.norm < cutoff {
				continue
			}
			c := &columns[b.column]
			if met[count] = int32(b.column); c.next == c.first {
				count++
			}
			products[c.next] = gemm.Product{A: a.offset, B: b.offset, Depth: a.depth}
			c.next++
			c.depth += a.depth
		}
	}
	if count*scanRatio < len(columns) {
		slices.Sort(met[:count])
		return met[:count]
	}
	count = 0
	for n := range columns {
		if met[count] = int32(n); columns[n].next > columns[n].first {
			count++
		}
	}
	return met[:count]
}

// take returns what the first of the met columns holds, and empties it for the next row.
func (p *panel) take(met []int32) (col int, products []gemm.Product, depth int) {
	c := &p.columns[met[0]]
	if len(met) > 1 {
		p.products[c.next].B = p.products[p.columns[met[1]].first].B
	}
	products, depth = p.products[c.first:c.next], c.depth
	c.next, c.depth = c.first, 0
	return c.col, products, depth
}
