package mtx

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/outfile"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

// Write saves m's elements that are not 0 as a real, general coordinate file, by row and then by column.
// Reading it gives back the same values exactly. It is collective, and all ranks pass the same arguments.
//
// The file appears whole or not at all, and does not depend on m's blocks or distribution.
func Write(path string, m *blocksparse.Matrix) error {
	if m == nil {
		return fmt.Errorf("%v: the matrix is nil", world.MtxWrite)
	}
	defer engine.OneShot((*world.Comm)(m.Comm()), world.MtxWrite, nil).End()
	// Like makes sure that all ranks pass the same matrix.
	if _, err := m.Like(); err != nil {
		return err
	}
	c := m.Comm()
	return outfile.Write((*world.Comm)(c), outfile.Spec{Verb: world.MtxWrite, Path: path}, func(f *outfile.File) error {
		count := []int64{0}
		for b := range m.Blocks() {
			for _, value := range b.Values {
				if !isBlank(value) {
					count[0]++
				}
			}
		}
		if err := riffle.AllReduce(c, count, riffle.Sum); err != nil {
			return err
		}
		w := writer{comm: c, writers: c.Size(), file: f}
		if f.Stream() || compressed(path) {
			w.writers = 1
		}
		if compressed(path) && c.Rank() == 0 {
			w.packer = gzip.NewWriter(io.NewOffsetWriter(f, 0))
		}
		if err := w.write(m, count[0]); err != nil {
			return err
		}
		return (*world.Comm)(c).Agree(world.MtxWrite, "", w.err)
	})
}

// writer has each rank print its own entries. In a round, the rows that all ranks have passed are
// shared out, and each rank puts its rows' pieces in order and writes them at their place in the file.
type writer struct {
	comm    *riffle.Comm
	writers int // how many ranks write
	file    *outfile.File
	packer  *gzip.Writer
	err     error // the first in writing, which waits until the end so that the ranks stay in step

	rows, passed int // the matrix's, and those that have been shared out
	pieces       []piece
	text         route.Ragged[byte] // of the pieces; Offsets lacks the last one's end
	arrived      route.Ragged[byte]

	ready     []byte // in order, and yet to be written
	at, total int64  // where that goes, and where the text of all ranks ends
}

// piece is where some entries start that no other rank's come between.
type piece struct{ row, col, item int }

func (w *writer) write(m *blocksparse.Matrix, count int64) error {
	rows, cols := m.Shape()
	header := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", rows, cols, count)
	if w.rows, w.total = rows, int64(len(header)); w.comm.Rank() == 0 {
		w.ready = header
	}
	_, gridCols := m.Procs()
	share, row, col, start := chunkBytes(w.comm.Size()), -1, 0, 0
	var prefix []byte
	for e := range m.Entries() {
		if isBlank(e.Value) {
			continue
		}
		if e.Row != row {
			// A file system may let in one writer at a time, so ranks write at different points of a round.
			printed := len(w.text.Values) - start
			if printed >= share*w.comm.Rank()/w.writers {
				w.flush()
			}
			for ; printed >= share || len(w.text.Values) >= mostChunksAhead*share; printed = 0 {
				if err := w.round(e.Row); err != nil {
					return err
				}
				start = len(w.text.Values)
			}
			prefix = append(strconv.AppendInt(prefix[:0], int64(e.Row+1), 10), ' ')
		}
		if e.Row != row || gridCols > 1 && e.Col != col+1 {
			w.pieces, w.text.Offsets = append(w.pieces, piece{row: e.Row, col: e.Col}), append(w.text.Offsets, len(w.text.Values))
		}
		row, col = e.Row, e.Col
		b := append(strconv.AppendInt(append(w.text.Values, prefix...), int64(e.Col+1), 10), ' ')
		w.text.Values = append(strconv.AppendFloat(b, e.Value, 'g', -1, 64), '\n')
	}
	for w.passed < rows {
		if err := w.round(rows); err != nil {
			return err
		}
	}
	if w.flush(); w.packer != nil {
		w.err = cmp.Or(w.err, w.packer.Close())
	}
	return nil
}

func (w *writer) flush() {
	switch {
	case len(w.ready) == 0 || w.err != nil:
	case w.packer != nil:
		_, w.err = w.packer.Write(w.ready)
	default:
		_, w.err = w.file.WriteAt(w.ready, w.at)
	}
	w.ready = w.ready[:0]
}

// round is collective. This rank has printed all its rows before nextRow.
func (w *writer) round(nextRow int) error {
	w.flush()
	passed := []int{nextRow}
	if err := riffle.AllReduce(w.comm, passed, riffle.Min); err != nil {
		return err
	}
	var ranks []int
	for _, p := range w.pieces {
		if p.row >= passed[0] {
			break
		}
		ranks = append(ranks, (p.row-w.passed)/((passed[0]-w.passed-1)/w.writers+1))
	}
	w.passed = passed[0]
	pieces, err := w.send(ranks)
	if err != nil {
		return err
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(a.row-b.row, a.col-b.col) })
	for _, p := range pieces {
		w.ready = append(w.ready, w.arrived.At(p.item)...)
	}
	sizes := make([]int64, w.comm.Size())
	err = riffle.AllGather(w.comm, sizes, []int64{int64(len(w.ready))})
	for rank, size := range sizes {
		if rank == w.comm.Rank() {
			w.at = w.total
		}
		w.total += size
	}
	return err
}

// send gives up the first pieces to some ranks, and returns those that arrive, each with its item in w.arrived.
func (w *writer) send(ranks []int) ([]piece, error) {
	r, err := route.New(w.comm, ranks, riffle.TuneNone)
	if err != nil {
		return nil, err
	}
	n, pieces := len(ranks), make([]piece, r.Len())
	offsets := append(w.text.Offsets, len(w.text.Values))[:n+1]
	sent := route.Ragged[byte]{Offsets: offsets, Values: w.text.Values[:offsets[n]]}
	if err := cmp.Or(route.Forward(r, pieces, w.pieces[:n], 1), route.ForwardRagged(r, &w.arrived, sent), r.Close()); err != nil {
		return nil, err
	}
	w.pieces, w.text.Offsets, w.text.Values = slices.Delete(w.pieces, 0, n), slices.Delete(w.text.Offsets, 0, n), slices.Delete(w.text.Values, 0, len(sent.Values))
	for i := range w.text.Offsets {
		w.text.Offsets[i] -= len(sent.Values)
	}
	for i := range pieces {
		pieces[i].item = i
	}
	return pieces, nil
}
