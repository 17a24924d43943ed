package blocksparse_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/ranktest"
)

func TestMain(m *testing.M) {
	ranktest.Programs{"products": mpiProducts}.Serve()
	os.Exit(m.Run())
}

var check = ranktest.Check

func must[T any](v T, err error) T { return ranktest.Must(v, err) }

// model is a whole matrix on one rank, stored densely. It shares no code with the package.
type model struct {
	rows, cols []int
	present    map[[2]int]bool
	values     [][]float64
}

func sum(sizes []int) (n int) {
	for _, size := range sizes {
		n += size
	}
	return n
}

func newModel(rows, cols []int) *model {
	m := &model{rows, cols, map[[2]int]bool{}, make([][]float64, sum(rows))}
	for r := range m.values {
		m.values[r] = make([]float64, sum(cols))
	}
	return m
}

func randomSizes(r *rand.Rand, blocks, most int) []int {
	sizes := make([]int, blocks)
	for i := range sizes {
		sizes[i] = r.IntN(most + 1)
	}
	return sizes
}

// randomModel holds small integers, so products are exact in any order.
func randomModel(r *rand.Rand, rows, cols []int, density float64) *model {
	m := newModel(rows, cols)
	m.eachBlock(func(i, j int) {
		if r.Float64() < density {
			m.present[[2]int{i, j}] = true
			m.eachValue(i, j, func(x *float64) { *x = float64(r.IntN(19) - 9) })
		}
	})
	return m
}

func (m *model) eachBlock(f func(i, j int)) {
	for i := range m.rows {
		for j := range m.cols {
			f(i, j)
		}
	}
}

func (m *model) eachValue(i, j int, f func(*float64)) {
	left := sum(m.cols[:j])
	for _, row := range m.values[sum(m.rows[:i]):][:m.rows[i]] {
		for c := range m.cols[j] {
			f(&row[left+c])
		}
	}
}

func (m *model) block(i, j int) (values []float64) {
	m.eachValue(i, j, func(x *float64) { values = append(values, *x) })
	return values
}

func (m *model) norm(i, j int) (norm float64) {
	m.eachValue(i, j, func(x *float64) { norm = math.Hypot(norm, *x) })
	return norm
}

func (m *model) transposed() *model {
	t := newModel(m.cols, m.rows)
	for at := range m.present {
		t.present[[2]int{at[1], at[0]}] = true
	}
	for r, row := range m.values {
		for c, x := range row {
			t.values[c][r] = x
		}
	}
	return t
}

// plus returns beta m + alpha other.
func (m *model) plus(beta, alpha float64, other *model) *model {
	total := newModel(m.rows, m.cols)
	for _, term := range []*model{m, other} {
		for at := range term.present {
			total.present[at] = true
		}
	}
	for r, row := range total.values {
		for c := range row {
			row[c] = beta*m.values[r][c] + alpha*other.values[r][c]
		}
	}
	return total
}

// times returns the sum of the block products that keep accepts, and their flops.
func (m *model) times(b *model, keep func(i, j, k int) bool) (product *model, flops int64) {
	product = newModel(m.rows, b.cols)
	product.eachBlock(func(i, j int) {
		for k, depth := range m.cols {
			if !m.present[[2]int{i, k}] || !b.present[[2]int{k, j}] || keep != nil && !keep(i, j, k) {
				continue
			}
			product.present[[2]int{i, j}] = true
			flops += int64(2 * m.rows[i] * b.cols[j] * depth)
			left, right, width, at := m.block(i, k), b.block(k, j), b.cols[j], 0
			product.eachValue(i, j, func(x *float64) {
				for d := range depth {
					*x += left[at/width*depth+d] * right[d*width+at%width]
				}
				at++
			})
		}
	})
	return product, flops
}

func (m *model) spread(c *riffle.Comm, options ...blocksparse.Option) *blocksparse.Matrix {
	matrix := must(blocksparse.New(c, m.rows, m.cols, options...))
	for at := range m.present {
		if matrix.Owns(at[0], at[1]) {
			check(matrix.Put(at[0], at[1], m.block(at[0], at[1])))
		}
	}
	return matrix
}

// matches returns an error unless the matrix has exactly the model's blocks and values.
func (m *model) matches(matrix *blocksparse.Matrix) error {
	for b := range matrix.Blocks() {
		if !m.present[[2]int{b.Row, b.Col}] || !matrix.Owns(b.Row, b.Col) {
			return fmt.Errorf("block (%d, %d) should not be here", b.Row, b.Col)
		}
		if err := ranktest.Equal(fmt.Sprintf("block (%d, %d)", b.Row, b.Col), b.Values, m.block(b.Row, b.Col)); err != nil {
			return err
		}
	}
	if blocks, _, err := matrix.Count(); err != nil || blocks != int64(len(m.present)) {
		return fmt.Errorf("there are %d blocks, want %d (error: %w)", blocks, len(m.present), err)
	}
	return nil
}

// anywhere returns a random distribution for a model, on any grid.
func (m *model) anywhere(r *rand.Rand, ranks int) []blocksparse.Option {
	rows := 1 + r.IntN(ranks)
	for ranks%rows != 0 {
		rows--
	}
	return []blocksparse.Option{
		blocksparse.Procs(rows, ranks/rows),
		blocksparse.Owners(randomSizes(r, len(m.rows), rows-1), randomSizes(r, len(m.cols), ranks/rows-1)),
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 5)) }

func run(t *testing.T, ranks int, fn func(*riffle.Comm) error) {
	t.Helper()
	if err := riffle.Run(t.Context(), ranks, fn); err != nil {
		t.Error(err)
	}
}

func near(what string, got, want, tolerance float64) error {
	if got != want && !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		return fmt.Errorf("%s is %.17g, want %.17g", what, got, want)
	}
	return nil
}
