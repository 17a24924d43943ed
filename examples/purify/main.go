// Purify finds the density matrix of a Hamiltonian's lowest states by sparse products alone. Where there is a gap
// above those states, the density matrix is sparse too, and the time grows in proportion to the system.
//
//	go run ./examples/purify -molecules 20000
//	go run ./examples/purify -hamiltonian h.mtx -overlap s.mtx -states 5 -out density.mtx
package main

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/mtx"
)

type job struct {
	molecules, states, block  uint
	hamiltonian, overlap, out string
	eps                       float64
}

func main() {
	var j job
	flag.UintVar(&j.molecules, "molecules", 2000, "the length of the generated chain, which is used if there is no -hamiltonian")
	flag.StringVar(&j.hamiltonian, "hamiltonian", "", "a Matrix Market `file` that holds H")
	flag.StringVar(&j.overlap, "overlap", "", "a `file` that holds S, if the basis is not orthonormal")
	flag.UintVar(&j.states, "states", 0, "how many states are occupied (default: half)")
	flag.UintVar(&j.block, "block", orbitals, "the block size for files")
	flag.Float64Var(&j.eps, "eps", 1e-9, "the threshold under which blocks are dropped")
	flag.StringVar(&j.out, "out", "", "a `file` to write the density matrix to")
	flag.Parse()
	riffle.Main(j.run)
}

func (j *job) run(c *riffle.Comm) error {
	h, s, err := j.load(c)
	if err != nil {
		return err
	}
	order, _ := h.Shape()
	states := int(j.states)
	if states == 0 {
		states = order / 2
	}

	start := time.Now()
	d, err := density(h, s, states, j.eps)
	if err != nil {
		return err
	}
	elapsed := time.Since(start)
	energy, energyErr := blocksparse.Dot(d, h)
	_, elements, countErr := d.Count()
	if err := errors.Join(energyErr, countErr); err != nil {
		return err
	}
	if c.Rank() == 0 {
		fmt.Printf("%d of %d states: energy %.10g, %.1f elements a row, %.3f s on %d ranks\n",
			states, order, energy, float64(elements)/float64(order), elapsed.Seconds(), c.Size())
	}
	if j.out == "" {
		return nil
	}
	return mtx.Write(j.out, d)
}

// load returns H, and S or nil.
func (j *job) load(c *riffle.Comm) (h, s *blocksparse.Matrix, err error) {
	if j.hamiltonian == "" {
		h, err = chain(c, int(j.molecules))
	} else {
		h, err = mtx.Read(c, j.hamiltonian, mtx.BlockSize(int(j.block)))
	}
	if err == nil && j.overlap != "" {
		s, err = mtx.Read(c, j.overlap, mtx.BlockSizes(h.RowSizes(), h.ColSizes()))
	}
	return h, s, err
}
