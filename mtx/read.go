package mtx

import (
	"cmp"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

// Read returns the matrix in a file. It has the blocks in which the file has entries; in an array file, entries that are not 0.
// Repeated entries are summed, and those of a pattern are 1.
//
// It is collective, and all ranks pass the same arguments. A fault in the file is an error on every rank that names the line.
func Read(c *riffle.Comm, path string, options ...Option) (*blocksparse.Matrix, error) {
	defer engine.OneShot((*world.Comm)(c), world.MtxRead, nil).End()
	r := reader{comm: c, path: path}
	defer r.close()
	l, err := newLayout(options)
	if err := r.begin(&l, err); err != nil {
		return nil, err
	}
	var m *blocksparse.Matrix
	var entries []blocksparse.Entry
	shape, held := [2]int{r.rows, r.cols}, 0
	hold := holdBack(&r.header, l.largest(shape))
	// The first round comes before the matrix, so that a short file with large claims costs nothing.
	for done := false; !done; {
		before := r.decoder.read
		if entries, done, err = r.round(entries); err != nil {
			return nil, err
		}
		if held += r.decoder.read - before; held < hold && !done {
			continue
		}
		if m == nil {
			if m, err = blocksparse.New(c, l.cut(0, r.rows), l.cut(1, r.cols), l.distribution...); err != nil {
				return nil, err
			}
		}
		if err := m.AssembleEntries(entries); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		entries, held = entries[:0], 0
	}
	return m, r.route.Close()
}

// holdBack returns how many entries to collect before they make blocks. Where those might not fit in memory it is
// many, so that they are refused before they fill it. It depends on nothing that ranks may see differently.
func holdBack(h *header, blockValues float64) int {
	if min(float64(h.entries)*blockValues, float64(h.rows)*float64(h.cols)) < riskyValues || blockValues <= smallBlock {
		return 0
	}
	return heldEntries
}

// reader has rank 0 deal a file out in chunks, which all ranks decode.
type reader struct {
	source    // on other ranks, only its header
	comm      *riffle.Comm
	path      string
	decoder   *decoder
	route     *route.Plan
	out, in   route.Ragged[byte]
	summaries []summary
}

func (r *reader) agree(err error) error {
	if err != nil {
		err = fmt.Errorf("cannot read %s: %w", r.path, err)
	}
	return (*world.Comm)(r.comm).Agree(world.MtxRead, fmt.Sprintf("the path %q", r.path), err)
}

// begin is collective, and fails on all ranks if one passes an error.
func (r *reader) begin(l *layout, err error) error {
	c := (*world.Comm)(r.comm)
	var ranks []int
	if err == nil && c.Rank() == 0 {
		if err = r.open(r.path); err == nil {
			if err = l.check([2]int{r.rows, r.cols}, mostBlocks(c)); err != nil {
				err = atLine(r.sizeLine, err)
			}
		}
		for rank := range c.Size() {
			ranks = append(ranks, rank)
		}
	}
	if err := r.agree(err); err != nil {
		return err
	}
	if err := r.share(c); err != nil {
		return err
	}
	r.decoder, r.summaries = newDecoder(r.header), make([]summary, c.Size())
	r.route, err = route.New(r.comm, ranks, riffle.TuneNone)
	return err
}

// round appends the entries of this rank's next chunk. It is collective.
func (r *reader) round(entries []blocksparse.Entry) (_ []blocksparse.Entry, done bool, err error) {
	c, d := r.comm, r.decoder
	r.out.Offsets, r.out.Values = append(r.out.Offsets[:0], 0), r.out.Values[:0]
	for rank := 0; c.Rank() == 0 && err == nil && rank < c.Size(); rank++ {
		r.out.Values, err = r.appendLines(r.out.Values, chunkBytes(c.Size()))
		r.out.Offsets = append(r.out.Offsets, len(r.out.Values))
	}
	if err := r.agree(err); err != nil {
		return nil, false, err
	}
	if err := route.ForwardRagged(r.route, &r.in, r.out); err != nil {
		return nil, false, err
	}
	ended := []bool{r.ended}
	if err := cmp.Or(riffle.Broadcast(c, ended, 0), riffle.AllGather(c, r.summaries, []summary{d.summarize(r.in.Values)})); err != nil {
		return nil, false, err
	}
	for rank, s := range r.summaries {
		if rank == c.Rank() {
			entries, err = d.decode(entries, r.in.Values)
		} else {
			d.skip(s)
		}
	}
	if err = r.agree(err); err == nil && ended[0] {
		err = r.agree(d.finish())
	}
	return entries, ended[0], err
}

// mostBlocks returns how many block rows and columns the ranks on this machine have the memory for.
func mostBlocks(c *world.Comm) int64 {
	var near int64
	for rank := range c.Size() {
		if c.Memory().Near(c.WorldRank(rank)) {
			near++
		}
	}
	return mem.Total() / bytesPerBlock / max(1, near)
}
