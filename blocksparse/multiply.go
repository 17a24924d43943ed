package blocksparse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

type settings struct {
	transposeA, transposeB bool
	retain                 bool
	eps                    float64
}

func setting(f func(*settings)) riffle.Option { return engine.Setting[settings](f) }

// TransposeA makes op(A) the transpose of A.
func TransposeA() riffle.Option { return setting(func(s *settings) { s.transposeA = true }) }

// TransposeB makes op(B) the transpose of B.
func TransposeB() riffle.Option { return setting(func(s *settings) { s.transposeB = true }) }

// RetainSparsity keeps exactly C's blocks: products for any other are skipped, and [Filter] removes none.
func RetainSparsity() riffle.Option { return setting(func(s *settings) { s.retain = true }) }

// Filter skips small products. With n the number of blocks in row i of op(A), and Frobenius norms,
// a product is skipped if |alpha| |A_ik| |B_kj| < eps/n. At the end, blocks of C whose norm is under eps are removed.
// So each block of C is within 2 eps of exact.
func Filter(eps float64) riffle.Option { return setting(func(s *settings) { s.eps = eps }) }

// The sides of a product, and the grid's axes that their lines are spread over.
const (
	sideA = iota
	sideB
	sides
)

// product is one rank's state in a Multiply.
type product struct {
	settings
	*workspace
	c          *Matrix
	operands   [sides]operand
	lines      [sides]*axis // C's rows and columns
	alpha      float64
	ticks      partition // of the sum index
	scalar     bool      // every block is 1 x 1
	spare      int       // how many more values C may take
	indexRoom  []stored  // for C's rows to grow into
	indexTaken int
	cutoffs    []float64 // by the slot of C's row: the least product of norms that counts

	common  engine.Settings
	options []riffle.Option // the same, for route
}

// Multiply sets c to alpha op(a) op(b) + beta c, and returns the floating-point operations done on all ranks.
// It is collective. c may be a or b.
//
// c gains a block wherever a product falls, and keeps those that it has. If beta is 0 their values, NaN too,
// are cleared. The block sizes must conform, but the three distributions may differ.
func Multiply(c *Matrix, alpha float64, a, b *Matrix, beta float64, options ...riffle.Option) (flops int64, err error) {
	defer measured(world.SparseMultiply, c, options).End()
	p := &product{c: c, alpha: alpha}
	if err := agree(world.SparseMultiply, []*Matrix{c, a, b}, func() (string, error) {
		err := p.settle(a, b, options)
		return fmt.Sprintf(", alpha %v, beta %v, %+v, %v", alpha, beta, p.settings, p.common), err
	}); err != nil {
		return 0, err
	}
	if err := p.survey(); err != nil {
		return 0, err
	}
	packs, err := p.pack()
	if err != nil {
		return 0, err
	}
	c.Scale(beta) // only now, since c may be an operand
	if flops, err = p.circulate(packs); err != nil {
		return 0, err
	}
	if p.eps > 0 && !p.retain {
		c.Filter(p.eps)
	}
	return reduceOne(c, world.SparseMultiply, riffle.Sum, flops)
}

func (p *product) settle(a, b *Matrix, options []riffle.Option) (err error) {
	p.common, err = engine.Settle(options, &p.settings)
	p.options = slices.DeleteFunc(slices.Clone(options), func(o riffle.Option) bool {
		_, own := o.(engine.Setting[settings])
		return own
	})
	p.workspace = workspaceOf(p.c.comm)
	p.operands = [sides]operand{{a, p.transposeA}, {b, !p.transposeB}}
	p.lines = [sides]*axis{p.c.rows, p.c.cols}
	p.scalar = !p.retain && p.c.rows.isScalar() && p.c.cols.isScalar() && p.operands[sideA].across().isScalar()
	if err == nil && !(p.eps >= 0) {
		err = fmt.Errorf("the filter's eps is %v, want 0 or more", p.eps)
	}
	aLines, aSum := p.operands[sideA].names("A")
	bLines, bSum := p.operands[sideB].names("B")
	return cmp.Or(err, p.common.RefuseLossy("blocks"),
		conform(aSum, p.operands[sideA].across(), bSum, p.operands[sideB].across()),
		conform(aLines, p.operands[sideA].lines(), "C's rows", p.c.rows),
		conform(bLines, p.operands[sideB].lines(), "C's columns", p.c.cols))
}
