package main

import (
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/outfile"
	"github.com/riffle-go/riffle/mtx"
)

type multiplyCommand struct {
	A          string  `arg:"" help:"The Matrix Market file of the left factor."`
	B          string  `arg:"" help:"That of the right factor."`
	C          string  `arg:"" help:"The file to write. It may be an input."`
	Block      *int    `placeholder:"N" help:"Cut the matrices into blocks of N x N (default: the largest that their first entries mostly fill)."`
	TransposeA bool    `help:"Multiply by the transpose of A."`
	TransposeB bool    `help:"Multiply by the transpose of B."`
	Filter     float64 `placeholder:"EPS" help:"Skip small products and drop small blocks. Each block stays within 2 EPS of exact."`
}

// Help is called by kong.
func (*multiplyCommand) Help() string {
	return `A name that ends in .gz is compressed. The output appears whole or not at all.

Examples:

    riffle multiply a.mtx b.mtx c.mtx
    riffle multiply a.mtx.gz a.mtx.gz gram.mtx --transpose-a
    mpirun -n 4 riffle multiply h.mtx p.mtx hp.mtx --block 23 --filter 1e-8`
}

// Validate is called by kong.
func (cmd *multiplyCommand) Validate() error {
	switch {
	case cmd.Block != nil && *cmd.Block < 1:
		return fmt.Errorf("--block is %d, want 1 or more", *cmd.Block)
	case !(cmd.Filter >= 0):
		return fmt.Errorf("--filter is %v, want 0 or more", cmd.Filter)
	}
	return nil
}

// factor is a matrix as it enters the product.
type factor struct {
	*blocksparse.Matrix
	name       string
	rows, cols int
	sizes      [2][]int // of its block rows and block columns
}

func newFactor(m *blocksparse.Matrix, name string, transposed bool) factor {
	rows, cols := m.Shape()
	if transposed {
		return factor{m, "the transpose of " + name, cols, rows, [2][]int{m.ColSizes(), m.RowSizes()}}
	}
	return factor{m, name, rows, cols, [2][]int{m.RowSizes(), m.ColSizes()}}
}

func (f factor) String() string { return fmt.Sprintf("%s (%d x %d)", f.name, f.rows, f.cols) }

func (cmd *multiplyCommand) run(c *riffle.Comm) error {
	if c.Rank() == 0 {
		if err := outfile.Check(cmd.C); err != nil {
			return err
		}
	}
	bar := newProgress(c)
	defer bar.close()
	bar.stage("reading", 0, 0.4)(0)
	block, err := cmd.block(c)
	if err != nil {
		return err
	}
	m, err := mtx.Read(c, cmd.A, mtx.BlockSize(block))
	if err != nil {
		return err
	}
	a := newFactor(m, cmd.A, cmd.TransposeA)
	if cmd.B != cmd.A {
		if m, err = mtx.Read(c, cmd.B, mtx.BlockSize(block)); err != nil {
			return err
		}
	}
	b := newFactor(m, cmd.B, cmd.TransposeB)
	if a.cols != b.rows {
		return fmt.Errorf("cannot multiply %v by %v: want as many columns in the first as rows in the second", a, b)
	}

	bar.stage("multiplying", 0.4, 0.5)(0)
	product, err := blocksparse.New(c, a.sizes[0], b.sizes[1])
	if err != nil {
		return err
	}
	if _, err := blocksparse.Multiply(product, 1, a.Matrix, b.Matrix, 0, cmd.options()...); err != nil {
		return err
	}
	bar.stage("writing", 0.5, 1)(0)
	return mtx.Write(cmd.C, product)
}

func (cmd *multiplyCommand) block(c *riffle.Comm) (int, error) {
	if cmd.Block != nil {
		return *cmd.Block, nil
	}
	return mtx.GuessBlockSize(c, slices.Compact([]string{cmd.A, cmd.B})...)
}

func (cmd *multiplyCommand) options() []riffle.Option {
	options := []riffle.Option{blocksparse.Filter(cmd.Filter)}
	if cmd.TransposeA {
		options = append(options, blocksparse.TransposeA())
	}
	if cmd.TransposeB {
		options = append(options, blocksparse.TransposeB())
	}
	return options
}
