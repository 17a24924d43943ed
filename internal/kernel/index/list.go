package index

import (
	"math"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
)

type form uint8

const (
	run form = iota
	narrow
	wide
	unlisted // there are only marks so far
)

// List is a sequence of positions in an array, which may repeat. Its zero value is empty.
// Setting it again reuses its memory. It belongs to one goroutine.
type List struct {
	level      isa.Level
	form       form
	order      order
	marked     bool // the marks hold the positions too
	n          int
	start, end int // the first position, and the highest plus one

	marks   marks
	narrow  []uint32 // followed, within its capacity, by prefetchAhead more
	wide    []int
	scratch []int // for Each
}

// order is what is known of the next position, and so how to prefetch.
type order uint8

const (
	ascending order = iota
	inStreams       // ascending runs take turns
	anyhow
)

// Len returns the number of positions.
func (l *List) Len() int { return l.n }

// End returns the highest position plus one.
func (l *List) End() int { return l.end }

// Run returns the first position, if they are consecutive.
func (l *List) Run() (start int, ok bool) { return l.start, l.form == run }

// SetRun makes the list n consecutive positions.
func (l *List) SetRun(level isa.Level, start, n int) {
	l.level, l.form, l.order, l.marked, l.n, l.start, l.end = level, run, ascending, false, n, start, start+n
}

// Set copies positions, which must not be negative.
func (l *List) Set(level isa.Level, positions []int) {
	l.SetRun(level, 0, len(positions))
	if l.n == 0 {
		return
	}
	l.reserveNarrow()
	l.form, l.start, l.end = narrow, positions[0], truncate(l.narrow, positions)+1
	if uint64(l.end-1) > math.MaxUint32 {
		l.form, l.wide = wide, append(l.wide[:0], positions...)
	}
	for i := 1; i < len(positions) && l.order == ascending; i++ {
		if positions[i] <= positions[i-1] {
			l.order = anyhow
		}
	}
	l.simplify()
}

// truncate copies the low halves of positions, and returns the highest position.
func truncate(low []uint32, positions []int) (highest int) {
	for ; len(positions) >= 4 && len(low) >= 4; positions, low = positions[4:], low[4:] {
		a, b, c, d := positions[0], positions[1], positions[2], positions[3]
		low[0], low[1], low[2], low[3] = uint32(a), uint32(b), uint32(c), uint32(d)
		highest = max(highest, max(max(a, b), max(c, d)))
	}
	for i, p := range positions {
		low[i], highest = uint32(p), max(highest, p)
	}
	return highest
}

func (l *List) reserveNarrow() {
	l.narrow = mem.Resize(l.narrow, l.n+prefetchAhead)[:l.n]
}

// simplify makes the list a run if it is one, and otherwise leaves it marked only if that pays.
func (l *List) simplify() {
	if l.order != ascending {
		return
	}
	if l.end-l.start == l.n {
		l.form, l.marked = run, false
		return
	}
	l.marked = l.form != wide && l.level == isa.AVX512 && l.n*markSparsity >= l.end-l.start
	if l.marked && l.form == narrow {
		l.marks.reset(l.start, l.end)
		for _, p := range l.narrow {
			l.marks.set(int(p))
		}
		l.marks.count()
	}
	if !l.marked || !assembled(l.level, isa.AVX512) {
		l.list() // every call will need the numbers
	}
}

// list gives the list its numbers, if it has only marks.
func (l *List) list() {
	switch {
	case l.form != unlisted:
	case uint64(l.end-1) <= math.MaxUint32:
		l.reserveNarrow()
		decode(&l.marks, l.narrow)
		l.form = narrow
	default:
		l.wide = mem.Resize(l.wide, l.n+prefetchAhead)[:l.n]
		decode(&l.marks, l.wide)
		l.form = wide
	}
}

// Each calls f with positions lo to hi of the list, a batch at a time, and the number of the batch's first.
func (l *List) Each(lo, hi int, f func(first int, positions []int)) {
	if l.list(); l.form == wide {
		f(lo, l.wide[lo:hi])
		return
	}
	l.scratch = mem.Resize(l.scratch, min(batch, hi-lo))
	for ; lo < hi; lo += batch {
		out := l.scratch[:min(batch, hi-lo)]
		if l.form == run {
			for i := range out {
				out[i] = l.start + lo + i
			}
		} else {
			for i, p := range l.narrow[lo:][:len(out)] {
				out[i] = int(p)
			}
		}
		f(lo, out)
	}
}
