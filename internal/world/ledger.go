package world

import (
	"errors"
	"slices"
	"sort"
	"weak"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

var errFreed = errors.New("memory that riffle.Free has taken back")

// ledger is a rank's shared memory, and remembers what the program has freed until it is used again.
type ledger struct {
	transport.Memory
	freed   []freedBlock // ascending and disjoint
	retired [][]byte     // whose addresses the transport has yet to get back
}

type freedBlock struct {
	start, end uintptr
	// Go's memory is used again only once no slice is left of it, which this then tells.
	collected bool
	first     weak.Pointer[byte]
}

func (f freedBlock) gone() bool { return f.collected && f.first.Value() == nil }

// Alloc implements [transport.Memory].
func (l *ledger) Alloc(n int) ([]byte, error) {
	block, err := l.Memory.Alloc(n)
	if err == nil {
		lo, hi := l.overlapping(block)
		l.freed = slices.Delete(l.freed, lo, hi)
	}
	return block, err
}

// lend is Alloc for the program. Only this lets the addresses of freed blocks go, so that
// a call cannot take one for its own use before it has looked at its arguments.
func (l *ledger) lend(n int) ([]byte, error) {
	for _, block := range l.retired {
		l.Free(block)
	}
	l.retired = nil
	return l.Alloc(n)
}

// takeBack frees what lend returned.
func (l *ledger) takeBack(block []byte) {
	f := freedBlock{start: mem.Address(block), end: mem.Address(block) + uintptr(len(block)), collected: l.Retire(block)}
	if f.collected {
		f.first = weak.Make(&block[0])
	} else {
		l.retired = append(l.retired, block)
	}
	if len(l.freed) == cap(l.freed) {
		l.freed = slices.DeleteFunc(l.freed, freedBlock.gone)
	}
	lo, hi := l.overlapping(block)
	l.freed = slices.Replace(l.freed, lo, hi, f)
}

// isFreed reports whether any of b is freed memory.
func (l *ledger) isFreed(b []byte) bool {
	if len(l.freed) == 0 || len(b) == 0 {
		return false
	}
	lo, hi := l.overlapping(b)
	return slices.ContainsFunc(l.freed[lo:hi], func(f freedBlock) bool { return !f.gone() })
}

func (l *ledger) overlapping(b []byte) (lo, hi int) {
	start := mem.Address(b)
	lo = sort.Search(len(l.freed), func(i int) bool { return l.freed[i].end > start })
	for hi = lo; hi < len(l.freed) && l.freed[hi].start < start+uintptr(len(b)); {
		hi++
	}
	return lo, hi
}
