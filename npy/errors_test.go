package npy_test

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/npy"
)

func says(err error, want string) error {
	if text := fmt.Sprint(err); !strings.Contains(text, want) {
		return fmt.Errorf("the error is %s, want %q", text, want)
	}
	return nil
}

func TestOpenRefuses(t *testing.T) {
	ranktest.Each(t, 3, func(c *riffle.Comm) (all error) {
		for path, want := range map[string]string{
			fixture("refused-object"):     "Python objects",
			fixture("refused-structured"): "is structured",
			fixture("refused-strings"):    "holds strings",
			fixture("refused-dates"):      "holds dates",
			"testdata/refused.npz":        "zip archive (.npz)",
			"testdata/make.py":            "not a .npy file",
			"testdata":                    "is a directory",
			os.DevNull:                    "want a regular file",
		} {
			// Ranks walk the map in different orders, so each opens alone.
			_, err := npy.Open(ranktest.Must(c.Split(c.Rank(), 0)), path)
			all = errors.Join(all, says(err, want), says(err, path))
		}
		_, err := npy.Open(c, fixture([]string{"f8", "missing", "f8"}[c.Rank()]))
		all = errors.Join(all, says(err, "rank 1: cannot read "+fixture("missing")))
		_, err = npy.Open(c, fixture([]string{"f8", "f8", "i8"}[c.Rank()]))
		return errors.Join(all, says(err, "ranks disagree"))
	})
}

func TestCauseIsKept(t *testing.T) {
	err := riffle.Run(t.Context(), 2, func(c *riffle.Comm) error {
		_, err := npy.Open(c, fixture("missing"))
		return err
	})
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the error is %v, want fs.ErrNotExist", err)
	}
}

func TestBadArguments(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out.npy")
	ranktest.Each(t, 2, func(c *riffle.Comm) error {
		f := ranktest.Must(npy.Open(c, fixture("f8")))
		h := f.Header()
		l, columns := ranktest.Must(grid.New(c, h.Shape)), ranktest.Must(grid.New(c, h.Shape, grid.Whole(0)))
		flat := ranktest.Must(grid.New(c, []int{24}))
		u := make([]float64, 12)
		return errors.Join(
			says(npy.Read(f, l, make([]int64, 12)), "dtype is float64, but the slice's elements are int64"),
			says(npy.Read(f, l, make([]float32, 24)), "elements are float32"),
			says(npy.Read(f, flat, u), "the layout has shape [24], want the file's [2 3 4]"),
			says(npy.Read(f, l, u[c.Rank():]), "rank 1: cannot read "+fixture("f8")+": the slice has length 11, want at least 12"),
			says(npy.ReadBytes(f, l, make([]byte, 12)), "want at least 96"),
			says(npy.Read(f, []*grid.Layout{l, columns}[c.Rank()], u), "ranks disagree"),
			says(npy.Write(out, l, u[c.Rank():]), "length 11"),
			says(npy.Write(out, l, u, nil), "an option is nil"),
			says(npy.Transpose(c, out, f, []int{0, 1, 2}, nil), "an option is nil"),
			says(npy.Write(out+strings.Repeat("x", c.Rank()), l, u), "ranks disagree"),
			says(npy.WriteAs(out, h, l, make([]complex64, 12)), "elements are complex64"),
			says(npy.WriteAs(out, h, flat, u), "the layout has shape [24]"),
			says(npy.WriteBytes(out, npy.Header{Shape: h.Shape}, l, nil), "which NumPy does not have"),
			npy.Read(f, l, u),
			f.Close(),
			says(npy.Read(f, l, u), "closed"),
		)
	})
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("failed writes left %v", left)
	}
}

func TestTruncatedAfterOpen(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shrinking.npy")
	ranktest.Each(t, 2, func(c *riffle.Comm) error {
		l, u := ranktest.Must(grid.New(c, []int{8})), make([]int32, 4)
		ranktest.Check(npy.Write(path, l, u))
		f := ranktest.Must(npy.Open(c, path))
		ranktest.Check(os.Truncate(path, 128+20))
		return cmp.Or(says(npy.Read(f, l, u), "truncated after it was opened"), f.Close())
	})
}
