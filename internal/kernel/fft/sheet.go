package fft

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/kernel/race"
)

// Sheet is some lines in memory. The pieces hold each line's points in turn, and may lie in different arrays.
type Sheet struct {
	Pieces []Piece
	// Room, if more than the lines, is how many may be touched: the array is padded with lines that mean nothing.
	Room int
	// Stream asks for stores that pass the cache by. It takes effect where they are aligned, and must be followed by the pass's Fence.
	Stream bool
	// Prefetch picks the sheet whose next tile is prefetched, if any. Next is how many bytes further on the next call's sheet starts.
	Prefetch bool
	Next     int
}

// Piece is a run of at least one point of every line. Strides are in bytes.
type Piece struct {
	Data       []byte // from the first point of the first line
	Points     int
	Step, Lane int // from point to point, and from line to line
}

func (k *kernels) Fence() {
	if k.gather != nil {
		fence()
	}
}

func (p *Piece) at(line int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(p.Data)), line*p.Lane)
}

func (p *Piece) address() uintptr { return uintptr(p.at(0)) }

// check panics unless the sheet holds its lines, and tells the race detector of them.
func (s *Sheet) check(points, lines, item int, writing bool) {
	for i := range s.Pieces {
		p := &s.Pieces[i]
		points -= p.Points
		_ = p.Data[(p.Points-1)*p.Step+(max(lines, s.Room)-1)*p.Lane+item-1]
		if race.Enabled {
			p.report(lines, item, writing)
		}
	}
	if points != 0 {
		panic("fft: the pieces do not add up to a line")
	}
}

func (p *Piece) report(lines, item int, writing bool) {
	touch := race.Read
	if writing {
		touch = race.Write
	}
	runs, apart, items, step := lines, p.Lane, p.Points, p.Step
	if p.Lane == item {
		runs, apart, items, step = items, step, runs, apart
	}
	for run := range runs {
		if first := unsafe.Add(p.at(0), run*apart); step == item {
			touch(first, items*item)
		} else {
			for i := range items {
				touch(unsafe.Add(first, i*step), item)
			}
		}
	}
}
