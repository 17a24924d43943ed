package blocksparse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

// Assemble adds blocks to m, whichever ranks own them. Repeats are summed, in a fixed order. It is collective.
// The values may be m's own, and count as they were before the call.
func (m *Matrix) Assemble(blocks []Block, options ...riffle.Option) error {
	defer measured(world.SparseAssemble, m, options).End()
	check := func(b Block) error { return cmp.Or(m.checkBlock(b), world.CheckList(m.comm, "Values", b.Values)) }
	if err := agreeOnItems(m, world.SparseAssemble, "blocks", blocks, check, options); err != nil {
		return err
	}
	arrived, err := new(parcels).send(m.comm, slices.Values(blocks), m.Owner, options)
	if err != nil {
		return err
	}
	// The blocks that stayed come first. They were not copied, so adding one to m might change another.
	staying := arrived
	for _, b := range blocks {
		if m.values.taken > 0 && m.Owns(b.Row, b.Col) {
			staying[0].Values = slices.Clone(b.Values)
			staying = staying[1:]
		}
	}
	m.add(1, arrived)
	return nil
}

// AssembleEntries is [Matrix.Assemble] for single elements. It makes the blocks that they lie in,
// unless m would then take over half of a machine's memory. It is collective.
func (m *Matrix) AssembleEntries(entries []Entry, options ...riffle.Option) error {
	defer measured(world.SparseAssembleEntries, m, options).End()
	if err := agreeOnItems(m, world.SparseAssembleEntries, "entries", entries, m.checkEntry, options); err != nil {
		return err
	}
	items, owners := mem.Make[located](len(entries)), mem.Make[int](len(entries))
	for n, e := range entries {
		i, row := m.rows.locate(e.Row)
		j, col := m.cols.locate(e.Col)
		items[n], owners[n] = located{[2]int32{int32(i), int32(j)}, row*m.cols.size(j) + col, e.Value}, m.Owner(i, j)
	}
	items, err := route.Send(m.Comm(), owners, items, 1, options...)
	if err != nil {
		return err
	}
	if _, err := reserveMemory(m.comm, world.SparseAssembleEntries, "the blocks", m.valuesWith(items), assembleShare); err != nil {
		return err
	}
	var block []float64
	for n, item := range items {
		if n == 0 || item.block[0] != items[n-1].block[0] {
			m.startRow(items[n:])
		}
		if n == 0 || item.block != items[n-1].block {
			block = m.reserve(int(item.block[0]), int(item.block[1]))
		}
		if sum := &block[item.at]; *sum == 0 {
			*sum = item.value // adding would lose the sign of a zero
		} else {
			*sum += item.value
		}
	}
	return nil
}

// located is an entry by its block and its position there.
type located struct {
	block [2]int32
	at    int
	value float64
}

// startRow gives an empty row the room for the blocks of the entries that come next, which spares growing it block by block.
func (m *Matrix) startRow(items []located) {
	i := items[0].block[0]
	if row := &m.index[m.rows.slot[i]]; *row == nil {
		blocks := 1
		for blocks < len(items) && items[blocks].block[0] == i && items[blocks].block[1] > items[blocks-1].block[1] {
			blocks++
		}
		*row = make([]stored, 0, blocks)
	}
}

// valuesWith returns how many values this rank would hold with the blocks of some entries. Where that is few, it is a bound.
func (m *Matrix) valuesWith(items []located) float64 {
	values := float64(m.values.taken)
	if most := float64(len(items)) * float64(m.rows.largest) * float64(m.cols.largest); most*valueBytes < negligibleShare*float64(mem.Total())/float64(m.comm.Size()) {
		return values + most
	}
	seen := map[[2]int32]bool{}
	for n, item := range items {
		if n > 0 && item.block == items[n-1].block || seen[item.block] {
			continue
		}
		seen[item.block] = true
		i, j := int(item.block[0]), int(item.block[1])
		if _, ok := m.Get(i, j); !ok {
			values += float64(m.rows.size(i) * m.cols.size(j))
		}
	}
	return values
}

func (m *Matrix) checkEntry(e Entry) error {
	if rows, cols := m.Shape(); e.Row < 0 || e.Row >= rows || e.Col < 0 || e.Col >= cols {
		return fmt.Errorf("element (%d, %d) is outside the %d x %d elements, which count from 0", e.Row, e.Col, rows, cols)
	}
	return nil
}

func agreeOnItems[T any](m *Matrix, verb world.Verb, name string, items []T, check func(T) error, options []riffle.Option) error {
	return agree(verb, []*Matrix{m}, func() (string, error) {
		for n, item := range items {
			if err := check(item); err != nil {
				return "", fmt.Errorf("%s[%d]: %w", name, n, err)
			}
		}
		args, err := describe(options)
		return args, cmp.Or(err, world.CheckList(m.comm, name, items))
	})
}

// describe checks the options of a call that has none of its own.
func describe(options []riffle.Option) (string, error) {
	settings, err := engine.Settle(options, &struct{}{})
	return ", " + settings.String(), cmp.Or(err, settings.RefuseLossy("blocks"))
}

// add adds multiples of blocks that this rank owns.
func (m *Matrix) add(alpha float64, blocks []Block) {
	for _, b := range inOrder(blocks) {
		addScaled(m.reserve(b.Row, b.Col), alpha, b.Values)
	}
}

// inOrder sorts blocks as a matrix holds them, so that storing them shifts little of its index.
func inOrder(blocks []Block) []Block {
	slices.SortStableFunc(blocks, func(a, b Block) int { return cmp.Or(a.Row-b.Row, a.Col-b.Col) })
	return blocks
}
