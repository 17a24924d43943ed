package inplace

import (
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/region"
)

// Problem says what leaves a buffer in each round, and what is then written into it.
type Problem struct {
	Level  isa.Level
	Width  int           // of a point, in bytes; at least 1
	Len    int           // of the buffer, in points
	Old    region.Region // the array that is in the buffer
	Rounds []Round

	MaxRuns int // the most runs to keep lists for
}

// Round is one step of a [Problem].
type Round struct {
	// Leaving are the boxes that go to the stage, where they lie one after another, each packed in the old array's order.
	// Over all rounds they cover the old array.
	Leaving []region.Box
	Written []Span
}

// Span is the points of the buffer from Lo up to Hi.
type Span struct{ Lo, Hi int }

// Plan is the copies that solve a [Problem].
type Plan struct {
	// Stage and Spare are the bytes of scratch memory that it needs. The spare holds what no hole has room for.
	Stage, Spare int

	size      int // of the buffer in bytes, and so the address of the spare
	regroup   *regrouping
	fragments *fragments // of the regrouping
	rounds    []round
}

// A round's leaving bytes are read from its runs in turn.
type round struct {
	runs   []run
	size   int // of them all
	asides []move
}

type run struct{ at, size int }

type move struct{ to, from, size int }

// New plans a problem.
func New(p *Problem) *Plan {
	plan := &Plan{size: p.Len * p.Width, rounds: make([]round, len(p.Rounds))}
	runs, panel := 0, 0
	for i, r := range p.Rounds {
		points := 0
		for _, box := range r.Leaving {
			n, _ := p.Old.Stretch(box)
			runs, points = runs+box.Len()/n, points+box.Len()
		}
		plan.rounds[i].size = points * p.Width
		panel = max(panel, points)
	}
	plan.Stage = panel * p.Width

	s := newSimulation(p, plan)
	if padded := p.Old.End() > p.Old.Len(); runs <= p.MaxRuns && !padded {
		s.addRuns(p)
	} else {
		plan.regroupByFragments(p, panel, s)
	}
	s.run()
	return plan
}

// Memory is what a plan runs on. The buffer has exactly the planned length.
type Memory struct{ Buffer, Stage, Spare []byte }

// cachedCopy is the most bytes to copy at once. From about the size of the second-level cache, the built-in copy passes the caches by.
const cachedCopy = 256 << 10

// copyCached is copy, for bytes that will soon be read again.
func copyCached(to, from []byte) (n int) {
	for size := min(len(to), len(from)); n < size; {
		n += copy(to[n:], from[n:min(size, n+cachedCopy)])
	}
	return n
}

// Tables returns about how many bytes the plan keeps.
func (p *Plan) Tables() int {
	n := len(p.rounds) * mem.Sizeof[round]()
	for _, r := range p.rounds {
		n += cap(r.runs)*mem.Sizeof[run]() + cap(r.asides)*mem.Sizeof[move]()
	}
	if p.fragments != nil {
		n += p.fragments.tables
	}
	return n
}

// Pack fills the stage for a round, and clears the spans that the round writes. Rounds must come in order.
func (p *Plan) Pack(round int, m Memory) {
	if r := p.open(round, m); p.fragments != nil {
		p.fragments.fill(round, &r)
	} else {
		r.read(m.Stage[:p.rounds[round].size])
	}
	p.moveAside(round, m)
}

func (m *Memory) at(address, size int) []byte {
	if address >= len(m.Buffer) {
		return m.Spare[address-len(m.Buffer):][:size]
	}
	return m.Buffer[address:][:size]
}

// A reader gives the bytes that leave in a round.
type reader struct {
	Memory
	runs []run
	from []byte
}

func (p *Plan) open(round int, m Memory) reader {
	if round == 0 && p.regroup != nil {
		p.regroup.run(m.Buffer, m.Stage)
	}
	return reader{Memory: m, runs: p.rounds[round].runs}
}

func (r *reader) read(to []byte) {
	for len(to) > 0 {
		if len(r.from) == 0 {
			r.from, r.runs = r.at(r.runs[0].at, r.runs[0].size), r.runs[1:]
		}
		n := copyCached(to, r.from)
		to, r.from = to[n:], r.from[n:]
	}
}

func (p *Plan) moveAside(round int, m Memory) {
	for _, aside := range p.rounds[round].asides {
		copyCached(m.at(aside.to, aside.size), m.at(aside.from, aside.size))
	}
}
