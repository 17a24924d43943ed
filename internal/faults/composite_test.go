//go:build linux

package faults

import (
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/gs/hexmesh"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/mtx"
	"github.com/riffle-go/riffle/npy"
)

// The calls in this file are made of others, whose names must not show.

func fftCalls[R fft.Real, C fft.Complex]() []call {
	calls := []call{
		{"fft.New", "Complex", with(layouts, func(s *scene, l *grid.Layout) error { return second(fft.NewComplex[C](l, s.option())) })},
		{"fft.New", "Real", with(layouts, func(s *scene, l *grid.Layout) error { return second(fft.NewReal[R, C](l, s.option())) })},
		{"fft.New", "RealToReal", with(layouts, func(s *scene, l *grid.Layout) error { return second(fft.NewRealToReal[R](l, s.option())) })},
	}
	return slices.Concat(calls,
		transforms("", func(s *scene) (*fft.Plan[R, C], error) { return fft.NewReal[R, C](rows(s), s.method) }),
		// The only exchanges of a single line are the transposes at its ends.
		transforms(" of one line", func(s *scene) (*fft.Plan[C, C], error) {
			l := Must(grid.New(s.Comm, []int{items}))
			return fft.NewComplex[C](l, fft.Into(l), s.method)
		}))
}

func transforms[P, S fft.Element](form string, build func(*scene) (*fft.Plan[P, S], error)) []call {
	type plan = *fft.Plan[P, S]
	prepare := func(s *scene) func() plan { return plans(s, func() (plan, error) { return build(s) }) }
	const forward, inverse = "fft.Plan.Forward", "fft.Plan.Inverse"
	return []call{
		{forward, form, with(prepare, func(s *scene, p plan) error { return p.Forward(pair[S, P](s, p.Spectrum().Len(), p.Layout().Len())) })},
		{inverse, form, with(prepare, func(s *scene, p plan) error { return p.Inverse(pair[P, S](s, p.Layout().Len(), p.Spectrum().Len())) })},
		{forward, "All" + form, with(prepare, func(s *scene, p plan) error {
			return p.ForwardAll(pairs[S, P](s, p.Spectrum().Len(), p.Layout().Len()))
		})},
		{inverse, "All" + form, with(prepare, func(s *scene, p plan) error {
			return p.InverseAll(pairs[P, S](s, p.Layout().Len(), p.Spectrum().Len()))
		})},
		{forward, "InPlace" + form, with(prepare, func(s *scene, p plan) error { return p.ForwardInPlace(destination[P](s, p.InPlaceLen())) })},
		{inverse, "InPlace" + form, with(prepare, func(s *scene, p plan) error { return p.InverseInPlace(destination[P](s, p.InPlaceLen())) })},
	}
}

type matrix = *blocksparse.Matrix

var blockSizes = []int{2, 2, 2}

func matrices(s *scene) func() matrix {
	return twins(s, func() (matrix, error) {
		m := Must(blocksparse.New(s.Comm, blockSizes, blockSizes))
		return m, m.AssembleEntries([]blocksparse.Entry{{Row: 2 * s.Rank(), Value: 1}, {Col: 2 * s.Rank(), Value: 2}})
	})
}

func sparseCalls() []call {
	on := func(name string, f func(s *scene, m matrix) error) call {
		return call{"blocksparse." + name, "", with(matrices, f)}
	}
	alpha := func(s *scene) float64 { return unless(s, otherOp, 1.0, 2) }
	return []call{
		{"blocksparse.New", "", plain(func(s *scene) error {
			return second(blocksparse.New(s.Comm, blockSizes, list(s, []int{s.size(2), unless(s, badValue, 2, -1)})))
		})},
		on("Matrix.Like", func(_ *scene, m matrix) error { return second(m.Like()) }),
		on("Matrix.Assemble", func(s *scene, m matrix) error {
			return m.Assemble([]blocksparse.Block{{Values: read[float64](s, unless(s, badValue, 4, 3))}}, s.option())
		}),
		on("Matrix.AssembleEntries", func(s *scene, m matrix) error {
			return m.AssembleEntries(list(s, []blocksparse.Entry{{Value: 1}}), s.option())
		}),
		on("Copy", func(s *scene, m matrix) error { return blocksparse.Copy(m, m, s.option()) }),
		on("Transpose", func(s *scene, m matrix) error { return blocksparse.Transpose(m, m, s.option()) }),
		on("Add", func(s *scene, m matrix) error { return blocksparse.Add(m, alpha(s), m, s.option()) }),
		on("Dot", func(s *scene, m matrix) error { return second(blocksparse.Dot(m, m, s.option())) }),
		on("Multiply", func(s *scene, m matrix) error { return second(blocksparse.Multiply(m, alpha(s), m, m, 0, s.option())) }),
		on("Matrix.Trace", func(_ *scene, m matrix) error { return second(m.Trace()) }),
		on("Matrix.Norm", func(_ *scene, m matrix) error { return second(m.Norm()) }),
		on("Matrix.MaxNorm", func(_ *scene, m matrix) error { return second(m.MaxNorm()) }),
		on("Matrix.Checksum", func(_ *scene, m matrix) error { return second(m.Checksum()) }),
		on("Matrix.Gershgorin", func(_ *scene, m matrix) error { _, _, err := m.Gershgorin(); return err }),
		on("Matrix.Count", func(_ *scene, m matrix) error { _, _, err := m.Count(); return err }),
	}
}

var fileCalls = []call{
	{"riffle.LoadTunings", "", plain(func(s *scene) error {
		return second(riffle.LoadTunings(s.Comm, s.path(unless(s, otherPath, "a", "b"))))
	})},
	{"riffle.Tunings.Save", "", plain(func(s *scene) error { return new(riffle.Tunings).Save(s.Comm, s.output()) })},
	{"mtx.Write", "", with(matrices, func(s *scene, m matrix) error { return mtx.Write(s.output(), m) })},
	{"mtx.Read", "", func(s *scene) func() error {
		Check(mtx.Write(s.path("out"), Must(blocksparse.New(s.Comm, blockSizes, blockSizes))))
		return func() error { return second(mtx.Read(s.Comm, s.output(), mtx.BlockSize(s.size(2)))) }
	}},
	// These two go by the names of the calls within them.
	{"mtx.GuessBlockSize", "", plain(func(s *scene) error { return second(mtx.GuessBlockSize(s.Comm, s.path("none"))) })},
	{"hexmesh.Read", "", func(s *scene) func() error {
		vertices, hexes := Must(grid.New(s.Comm, []int{edge, 3})), Must(grid.New(s.Comm, []int{edge, 8}))
		Check(npy.Write(s.path("vertices"), vertices, make([]float64, vertices.Len())))
		Check(npy.Write(s.path("hexes"), hexes, make([]int64, hexes.Len())))
		return func() error {
			return second(hexmesh.Read(s.Comm, s.path(unless(s, missingFile, "vertices", "none")), s.path("hexes")))
		}
	}},
	{"npy.Open", "", func(s *scene) func() error {
		Check(npy.Write(s.path("rows"), rows(s), make([]int8, rows(s).Len())))
		Check(npy.Write(s.path("wider"), rows(s), make([]int16, rows(s).Len())))
		return func() error {
			f, err := npy.Open(s.Comm, s.path(unless(s, missingFile, unless(s, otherType, "rows", "wider"), "none")))
			if err != nil {
				return err
			}
			return f.Close()
		}
	}},
}

func npyCalls[T riffle.Float]() []call {
	type input struct {
		*npy.File
		*grid.Layout
	}
	size := npy.DtypeOf[T]().Size
	inputs := func(s *scene) func() input {
		path, usual, other := s.path(npy.DtypeOf[T]().String()), rows(s), columns(s)
		Check(npy.Write(path, usual, make([]T, usual.Len())))
		f := Must(npy.Open(s.Comm, path))
		return func() input { return input{f, unless(s, otherShape, usual, other)} }
	}
	header := func(l *grid.Layout) npy.Header { return npy.Header{Dtype: npy.DtypeOf[T](), Shape: l.Shape()} }
	return []call{
		{"npy.Read", "", with(inputs, func(s *scene, in input) error { return npy.Read(in.File, in.Layout, destination[T](s, in.Len())) })},
		{"npy.Read", "Bytes", with(inputs, func(s *scene, in input) error {
			return npy.ReadBytes(in.File, in.Layout, destination[byte](s, size*in.Len()))
		})},
		{"npy.Write", "", with(layouts, func(s *scene, l *grid.Layout) error { return npy.Write(s.output(), l, source[T](s, l.Len())) })},
		{"npy.Write", "As", with(layouts, func(s *scene, l *grid.Layout) error {
			return npy.WriteAs(s.output(), header(l), l, source[T](s, l.Len()))
		})},
		{"npy.Write", "Bytes", with(layouts, func(s *scene, l *grid.Layout) error {
			return npy.WriteBytes(s.output(), header(l), l, source[byte](s, size*l.Len()))
		})},
	}
}
