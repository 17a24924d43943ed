package fft

import "github.com/riffle-go/riffle/internal/mem"

// lookout says what the steps prefetch: runs of a tile's width, at offsets from a start that moves on with each tile.
type lookout struct {
	lines, batch, tiles int // in a sheet, lines in a tile, and tiles in a sheet
	width               int // bytes

	runs, entries []int
}

// aim spreads a tile's runs evenly over the stages' tables, in memory order, for the form of an end's sheets.
func (l *lookout) aim(e *end, stages []stage) {
	l.runs = l.runs[:0]
	for _, f := range e.form {
		count, apart, bytes := l.batch, f.lane, f.points*e.item
		switch f.lane {
		case e.item:
			count, apart, bytes = f.points, f.step, l.batch*e.item
		case bytes:
			count, bytes = 1, l.batch*bytes
		}
		for i := range count {
			for at := 0; at < bytes; at += l.width {
				l.runs = append(l.runs, f.offset+i*apart+at)
			}
		}
	}
	total, run, owed := 0, 0, 0
	for i := range stages {
		total += stages[i].count * stages[i].prefetches()
	}
	for i := range stages {
		g := &stages[i]
		l.entries = mem.Resize(l.entries, g.count*g.prefetches())
		for n := range l.entries {
			l.entries[n] = l.runs[run]
			for owed += len(l.runs); owed >= total; owed -= total {
				run++
			}
		}
		g.next = g.table(g.next, l.entries, g.prefetches())
	}
}

// ahead returns the start for the tile that begins at a line.
func (l *lookout) ahead(s *Sheet, line int) uintptr {
	start := s.Pieces[0].address()
	for line += tilesAhead * l.batch; line >= l.lines; line -= l.tiles * l.batch {
		start += uintptr(s.Next)
	}
	return start + uintptr(max(line, 0)*s.Pieces[0].Lane)
}
