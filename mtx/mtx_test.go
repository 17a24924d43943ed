package mtx_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/mtx"
)

// awkward returns a matrix of every kind of float64, with more text than a round takes, crowded into the first rows.
func awkward(c *riffle.Comm, block int) *blocksparse.Matrix {
	const n = 420
	sizes := slices.Repeat([]int{block}, n/block)
	m, r := ranktest.Must(blocksparse.New(c, sizes, sizes)), rand.New(rand.NewPCG(1, 2))
	special := []float64{math.Copysign(0, -1), math.Inf(-1), math.MaxFloat64, math.SmallestNonzeroFloat64, 0.1}
	var entries []blocksparse.Entry
	for at := 0; c.Rank() == 0 && at < n*n; at += 1 + at/(n*n/3)*r.IntN(9) {
		value := math.Float64frombits(r.Uint64())
		if at < len(special) || math.IsNaN(value) {
			value = special[at%len(special)]
		}
		entries = append(entries, blocksparse.Entry{Row: at / n, Col: at % n, Value: value})
	}
	ranktest.Check(m.AssembleEntries(entries))
	return m
}

func bits(m *blocksparse.Matrix) (all [][3]uint64) {
	for e := range m.Entries() {
		all = append(all, [3]uint64{uint64(e.Row), uint64(e.Col), math.Float64bits(e.Value)})
	}
	return all
}

func TestRoundTrip(t *testing.T) {
	dir := t.TempDir()
	for name, k := range map[string]struct{ ranks, block int }{"one.mtx": {1, 1}, "six.mtx": {6, 7}, "two.mtx.gz": {2, 20}} {
		err := riffle.Run(t.Context(), k.ranks, func(c *riffle.Comm) error {
			m, path := awkward(c, k.block), filepath.Join(dir, name)
			ranktest.Check(mtx.Write(path, m))
			return ranktest.Equal(name, bits(ranktest.Must(mtx.Read(c, path, mtx.BlockSize(k.block)))), bits(m))
		})
		if err != nil {
			t.Error(err)
		}
	}
	if !bytes.Equal(ranktest.Must(os.ReadFile(filepath.Join(dir, "one.mtx"))), ranktest.Must(os.ReadFile(filepath.Join(dir, "six.mtx")))) {
		t.Error("the file depends on the distribution")
	}
}

func TestGuessBlock(t *testing.T) {
	dir, r := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	blocky := func(size int) string {
		text := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate pattern general\n%d %[1]d %d\n", 500*size, 40*size*size)
		for row := range 40 {
			for at, col := 0, r.IntN(500); at < size*size; at++ {
				text = fmt.Appendln(text, 1+row*size+at/size, 1+col*size+at%size)
			}
		}
		path := filepath.Join(dir, fmt.Sprint(size))
		ranktest.Check(os.WriteFile(path, text, 0o600))
		return path
	}
	one, six, nine, large := blocky(1), blocky(6), blocky(9), blocky(48)
	ranktest.Check(riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		var got []int
		for _, paths := range [][]string{{one}, {six}, {nine}, {large}, {six, nine}, {six, one}, {six, dir}} {
			got = append(got, ranktest.Must(mtx.GuessBlockSize(c, paths...)))
		}
		return ranktest.Equal("the sizes", got, []int{1, 6, 9, 24, 3, 1, 1})
	}))
}

func TestFaultsAreErrorsOnEveryRank(t *testing.T) {
	dir := t.TempDir()
	file := func(name, text string) string {
		ranktest.Check(os.WriteFile(filepath.Join(dir, name), []byte("%%MatrixMarket matrix coordinate real general\n"+text), 0o600))
		return filepath.Join(dir, name)
	}
	fine, vast, plain := file("fine", "3 2 1\n3 1 5\n"), file("vast", "999999999999999 1 0\n"), file("plain.gz", "")
	late, cut := file("late", "1 1 70001\n"+strings.Repeat("1 1 1"+strings.Repeat(" ", 40)+"\n", 70000)+"1 2 1\n"), filepath.Join(dir, "cut.gz")
	ranktest.Each(t, 3, func(c *riffle.Comm) error {
		m := ranktest.Must(mtx.Read(c, fine, mtx.BlockSizes([]int{1, 0, 2}, []int{2}), mtx.Distribution(blocksparse.Procs(1, 3))))
		if ranktest.Check(mtx.Write(cut, m)); c.Rank() == 0 {
			ranktest.Check(os.Truncate(cut, ranktest.Must(os.Stat(cut)).Size()-4))
		}
		read := func(path string, options ...mtx.Option) error {
			_, err := mtx.Read(c, path, options...)
			return err
		}
		for _, k := range []struct {
			err  error
			want string
		}{
			{read(fine + "x"), "mtx.Read: rank 0: cannot read " + fine + "x: "},
			{read(vast), "line 2: 999999999999999 x 1 in blocks of 4 is too many blocks"},
			{read(plain), "does not unpack"},
			{read(cut), "unexpected EOF"},
			{read(late), `line 70003: the column is "2"`},
			{read(fine, nil), "an option is nil"},
			{read(fine, mtx.BlockSize(0)), "the block size is 0"},
			{read(fine, mtx.BlockSizes([]int{3}, []int{1})), "line 2: the matrix has 2 columns, but their block sizes add up to 1"},
			{mtx.Write(dir, m), "it is a directory"},
			{mtx.Write(cut, []*blocksparse.Matrix{m, m, ranktest.Must(m.Like())}[c.Rank()]), "rank 2: ranks disagree"},
		} {
			if k.err == nil || !strings.Contains(k.err.Error(), k.want) {
				return fmt.Errorf("the error is %q, want %q", fmt.Sprint(k.err), k.want)
			}
		}
		return nil
	})
}

func TestFullDiskIsAnErrorOnEveryRank(t *testing.T) {
	const full = "/dev/full"
	if _, err := os.Stat(full); err != nil {
		t.Skip(err)
	}
	elsewhere := filepath.Join(t.TempDir(), "m.mtx")
	ranktest.Each(t, 3, func(c *riffle.Comm) error {
		m := ranktest.Must(mtx.Read(c, "testdata/springs.mtx"))
		if err := mtx.Write(full, m); err == nil || !strings.Contains(err.Error(), "mtx.Write: rank 0: cannot write "+full) {
			return fmt.Errorf("the error is %q", fmt.Sprint(err))
		}
		return mtx.Write(elsewhere, m)
	})
}

// The norms of A A^T were computed with SciPy.
func TestSuiteSparseProducts(t *testing.T) {
	for name, want := range map[string]float64{
		"bcsstk13": 1.654083365702392e25, "west0067": 35.41654218585719, "lp_afiro": 50.06039506456288, "jagmesh7": 419.3542655082931,
	} {
		path := ranktest.Data(t, "matrices", name+".mtx")
		for ranks, block := range map[int]int{1: 1, 4: 40, 6: 5} {
			err := riffle.Run(t.Context(), ranks, func(c *riffle.Comm) error {
				a := ranktest.Must(mtx.Read(c, path, mtx.BlockSize(block)))
				product := ranktest.Must(blocksparse.New(c, a.RowSizes(), a.RowSizes()))
				ranktest.Must(blocksparse.Multiply(product, 1, a, a, 0, blocksparse.TransposeB()))
				got, err := product.Norm()
				if !(math.Abs(got/want-1) < 1e-13) {
					err = errors.Join(err, fmt.Errorf("%s: the norm is %v, want %v", name, got, want))
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
		}
	}
}
