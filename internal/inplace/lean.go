package inplace

import (
	"iter"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/region"
)

// Move says which boxes leave a buffer, and which arrive in it. Each round takes a [Share] of every box.
type Move struct {
	Level             isa.Level
	Width, Len        int // as in a [Problem]
	Rounds            int
	Old, New          region.Region
	Leaving, Arriving []region.Box // they cover Old and New, and none is empty
}

// Share returns which of a box's points, numbered in the old array's order, move in a round.
func Share(points, round, rounds int) (lo, hi int) {
	each, rest := points/rounds, points%rounds
	return each*round + rest*round/rounds, each*(round+1) + rest*(round+1)/rounds
}

// Lean makes any [Move], with lists that grow with the rounds but not with the boxes. A first pass always regroups
// the old array, and a last one puts the arrivals in order.
type Lean struct {
	*Plan
	// Out and In are the most points that leave and that arrive in a round. The stage holds both.
	Out, In int

	move    Move
	borders [][]int // of the old array's panels: the index at which each starts, and the last ends
	grouped [][]int // for each of those panels, the bytes at which its rounds start within it, and the last ends
	panels  []panel // of the new array

	walk     walk
	cursors  [][]byte
	from, to []int // indexes
	strides  []int
}

// NewLean plans a move.
func NewLean(m Move) *Lean {
	axes := len(m.Old.Order)
	l := &Lean{
		Plan: &Plan{size: m.Len * m.Width, rounds: make([]round, m.Rounds)}, move: m,
		Out: largestRound(m.Leaving, m.Rounds), In: largestRound(m.Arriving, m.Rounds),
		walk: walk{order: m.Old.Order, width: m.Width}, from: make([]int, axes), to: make([]int, axes), strides: make([]int, axes),
	}
	l.Stage = l.arrivalsAt() + l.In*m.Width
	s := newSimulation(l.planArrivals(), l.Plan)
	l.planDepartures(s)
	s.run()
	l.cursors = make([][]byte, max(m.Rounds, len(l.panels)))
	return l
}

func largestRound(boxes []region.Box, rounds int) (most int) {
	for round := range rounds {
		points := 0
		for _, box := range boxes {
			lo, hi := Share(box.Len(), round, rounds)
			points += hi - lo
		}
		most = max(most, points)
	}
	return most
}

func (l *Lean) arrivalsAt() int { return mem.RoundUp(l.Out*l.move.Width, mem.Line) }

// Stages returns where a round's shares leave from, and where they arrive. In both they lie one after another.
func (l *Lean) Stages(m Memory) (out, in []byte) {
	return m.Stage[:l.Out*l.move.Width], m.Stage[l.arrivalsAt():]
}

// Tables returns about how many bytes the plan keeps, apart from the move's boxes.
func (l *Lean) Tables() int {
	axes := len(l.from)
	return l.Plan.Tables() + (len(l.panels)+len(l.grouped))*(10*(l.move.Rounds+1)+kernelBytes+64*axes)
}

func (l *Lean) planDepartures(s *simulation) {
	m := &l.move
	total := m.Old.Len()
	defer s.freeFrom(total * m.Width)
	if total == 0 {
		return
	}
	step := min(l.Out+l.In, total)
	l.regroup = &regrouping{total: total * m.Width, step: step * m.Width, gather: l.gather}
	for lo := 0; lo < total+step; lo += step {
		index := make([]int, len(l.from))
		locate(index, m.Old.Box, m.Old.Order, min(lo, total))
		l.borders = append(l.borders, index)
	}
	positions := make([]int, m.Rounds)
	for panel := range len(l.borders) - 1 {
		starts := make([]int, m.Rounds+1)
		for _, box := range m.Leaving {
			for round, part := range l.departures(panel, box) {
				starts[round+1] += (part.Hi - part.Lo) * m.Width
			}
		}
		for round := range m.Rounds {
			size := starts[round+1]
			s.add(run{l.regroup.place(panel) + starts[round], size}, round, positions[round])
			starts[round+1], positions[round] = starts[round]+size, positions[round]+size
		}
		l.grouped = append(l.grouped, starts)
	}
}

// within returns which of a leaving box's points lie in a panel of the old array.
func (l *Lean) within(panel int, box region.Box) (lo, hi int) {
	w := walk{order: l.walk.order, box: box}
	return w.before(l.borders[panel]), w.before(l.borders[panel+1])
}

// departures yields those points round by round.
func (l *Lean) departures(panel int, box region.Box) iter.Seq2[int, Span] {
	return func(yield func(int, Span) bool) {
		points, rounds := box.Len(), l.move.Rounds
		lo, hi := l.within(panel, box)
		for round := lo / (points/rounds + 1); lo < hi; round++ {
			if _, end := Share(points, round, rounds); end > lo {
				if !yield(round, Span{lo, min(end, hi)}) {
					return
				}
				lo = end
			}
		}
	}
}

// gather packs a panel of the old array by round, and within a round by box.
func (l *Lean) gather(panel int, to, buffer []byte) {
	for round := range l.move.Rounds {
		l.cursors[round] = to[l.grouped[panel][round]:]
	}
	w := walk{order: l.walk.order, width: l.walk.width}
	for _, w.box = range l.move.Leaving {
		w.in(&l.move.Old)
		for round, part := range l.departures(panel, w.box) {
			l.cursors[round] = w.copy(l.cursors[round], buffer, part.Lo, part.Hi, packing)
		}
	}
}

// Pack fills the outgoing stage for a round, and makes room for the arrivals. Rounds must come in order.
func (l *Lean) Pack(round int, m Memory) {
	width, r := l.move.Width, l.open(round, m)
	for panel, starts := range l.grouped {
		if starts[round] == starts[round+1] {
			continue
		}
		at := 0
		for _, box := range l.move.Leaving {
			first, end := Share(box.Len(), round, l.move.Rounds)
			lo, hi := l.within(panel, box)
			if lo, hi = max(lo, first), min(hi, end); lo < hi {
				r.read(m.Stage[(at+lo-first)*width : (at+hi-first)*width])
			}
			at += end - first
		}
	}
	l.moveAside(round, m)
}
