package fft

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/riffle-go/riffle/internal/mem"
)

// cacheLine is the alignment that streaming stores need, in bytes.
const cacheLine = 64

// end is where a pass meets an array: its source or its destination.
type end struct {
	writing bool
	points  int
	item    int // bytes
	vector  int
	// The spectra of real lines take two vectors for each one that the steps work on, so spread is 2 there and else 1.
	// At the other end the lines are paired: each complex lane holds one line from either of those vectors.
	spread   int
	paired   bool
	mixes    bool   // lines share complex numbers
	twice    bool   // each line takes two lanes, so that it is its own partner
	pitch    int    // of the tile's rows, in bytes
	half     int    // where in the tile they start
	rows     []int  // those that the outermost step names, times spread
	stage    *stage // that step
	turn     turner
	copyRows rowsKernel
	realRows []int // modes whose imaginary parts are cleared, since a weight of zero would let a NaN through

	// The rest is about the latest sheet, and is kept for as long as sheets have the same form.
	form              []pieceForm
	sideways          bool  // neighbouring lines adjoin, so the outermost step can work on the array itself
	aligned           bool  // all strides keep to cache lines
	direct            []int // that step's table for the array
	offsets           []int // of each point, and then of each of those rows
	lanes, otherLanes laneTable
}

// pieceForm is a piece relative to the first of its sheet.
type pieceForm struct{ offset, points, step, lane int }

// laneTable is the offset of each lane's line.
type laneTable struct {
	offsets       []int
	lines, stride int
}

// bind prepares for a sheet, and reports whether its form is new.
func (e *end) bind(s *Sheet, lines int) (changed bool) {
	s.check(e.points, lines, e.item, e.writing)
	changed = len(e.form) != len(s.Pieces)
	e.form = mem.Resize(e.form, len(s.Pieces))
	for i := range s.Pieces {
		p := &s.Pieces[i]
		if f := (pieceForm{int(p.address() - s.Pieces[0].address()), p.Points, p.Step, p.Lane}); f != e.form[i] {
			e.form[i], changed = f, true
		}
	}
	if !changed {
		return false
	}
	e.sideways = !e.paired && !e.twice && !slices.ContainsFunc(e.form, func(f pieceForm) bool { return f.lane != e.item })
	e.aligned = !slices.ContainsFunc(e.form, func(f pieceForm) bool {
		if e.sideways {
			return (f.offset|f.step)%cacheLine != 0
		}
		return (f.offset|f.lane|f.points*e.item)%cacheLine != 0
	})
	if e.sideways {
		e.offsets = e.offsets[:0]
		for _, f := range e.form {
			for i := range f.points {
				e.offsets = append(e.offsets, f.offset+i*f.step)
			}
		}
		shift := e.spread - 1
		for _, row := range e.rows {
			e.offsets = append(e.offsets, e.offsets[row>>shift]+row&shift*e.vector)
		}
		e.direct = e.stage.table(e.direct, e.offsets[e.points:], e.stage.radix)
	}
	return true
}

// reach returns how many lines the outermost step can cover in the array itself.
func (e *end) reach(s *Sheet, lines int) int {
	switch {
	case !e.sideways || e.realRows != nil:
		return 0
	case e.mixes && !e.writing: // padding would be mixed into real lines
		return lines
	default:
		return max(lines, s.Room)
	}
}

func (e *end) streams(s *Sheet) bool {
	return s.Stream && e.aligned && s.Pieces[0].address()%cacheLine == 0
}

// move copies some lines between the sheet and the tile's lanes. Lanes beyond them are zero, or stand for the last line again.
func (e *end) move(s *Sheet, tile unsafe.Pointer, first, lines, lanes int) {
	tile = unsafe.Add(tile, e.half)
	side := e.vector >> bits.TrailingZeros(uint(e.item))
	if e.twice {
		lanes *= 2
	} else if e.writing && e.spread == 2 && lanes-lines >= side {
		lanes -= side
	}
	strips, stream := lanes>>bits.TrailingZeros(uint(side)), e.streams(s)
	for i := range s.Pieces {
		switch p := &s.Pieces[i]; {
		case e.sideways && e.copyRows != nil && (e.writing || e.spread == 1): // a spare line that is paired may overwrite the last
			e.moveRows(p, tile, first, lines, strips)
		case e.turn.long == nil || p.Step != e.item && p.Points > 1:
			turnAny(e.item, tile, p.at(first), e.laneOffsets(lines, lanes, p.Lane), p.Points, e.pitch, p.Step, e.writing)
		case p.Points < side:
			e.turn.short((*byte)(tile), (*byte)(p.at(first)), &e.laneOffsets(lines, lanes, p.Lane)[0], strips, e.pitch, firstBytes(p.Points*e.item))
		default:
			e.turn.long((*byte)(tile), (*byte)(p.at(first)), &e.laneOffsets(lines, lanes, p.Lane)[0], strips, p.Points, e.pitch, stream)
		}
		tile = unsafe.Add(tile, s.Pieces[i].Points*e.pitch)
	}
}

// moveRows is move for a piece whose lines adjoin.
func (e *end) moveRows(p *Piece, tile unsafe.Pointer, first, lines, strips int) {
	for strip := range strips {
		at, bytes := strip*e.vector, lines*e.item-strip*e.vector
		row, data := (*byte)(unsafe.Add(tile, at)), (*byte)(p.at(first))
		if bytes > 0 {
			data = (*byte)(unsafe.Add(p.at(first), at))
		}
		if e.writing {
			e.copyRows(data, row, p.Points, p.Step, e.pitch, firstBytes(bytes), firstBytes(e.vector))
		} else {
			e.copyRows(row, data, p.Points, e.pitch, p.Step, firstBytes(e.vector), firstBytes(bytes))
		}
	}
}

// clearImaginary zeroes the imaginary parts of one point of every line in the tile.
func (e *end) clearImaginary(tile []byte, point int) {
	for z := range slices.Chunk(tile[e.half+point*e.pitch:][:e.pitch], e.item) {
		clear(z[e.item/2:])
	}
}

func (e *end) laneOffsets(lines, lanes, stride int) []int {
	if t := &e.lanes; len(t.offsets) != lanes || t.lines != lines || t.stride != stride {
		e.lanes, e.otherLanes = e.otherLanes, e.lanes // a sheet's last tile is often narrower
		e.fillLanes(lines, lanes, stride)
	}
	return e.lanes.offsets
}

func (e *end) fillLanes(lines, lanes, stride int) {
	t := &e.lanes
	if len(t.offsets) == lanes && t.lines == lines && t.stride == stride {
		return
	}
	t.offsets, t.lines, t.stride = mem.Resize(t.offsets, lanes), lines, stride
	side := e.vector / e.item
	for lane := range t.offsets {
		line := lane
		switch within := lane & (side - 1); {
		case e.twice && e.spread == 2:
			line = lane/(2*side)*side + within
		case e.twice:
			line = lane / 2
		case e.paired:
			line += within>>1 + within&1*(side>>1) - within
		}
		t.offsets[lane] = min(line, lines-1) * stride
	}
}
