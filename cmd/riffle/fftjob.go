package main

import (
	"runtime/debug"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/fft"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/npy"
)

// fftJob transforms a file in place, since fresh memory costs more than the transform.
type fftJob struct {
	*fftCommand
	in  *npy.File
	bar progress
}

func transformFile[R fft.Real, C fft.Complex](c *riffle.Comm, j fftJob) error {
	if j.Real {
		return transformWith[R, R](c, j, fft.NewReal[R, C])
	}
	return transformWith[R, C](c, j, fft.NewComplex[C])
}

type planner[P fft.Element, C fft.Complex] = func(*grid.Layout, ...riffle.Option) (*fft.Plan[P, C], error)

func transformWith[R fft.Real, P fft.Element, C fft.Complex](c *riffle.Comm, j fftJob, create planner[P, C]) error {
	f, err := planFile(c, j, create)
	if err != nil {
		return err
	}
	data, err := riffle.Alloc[P](c, f.InPlaceLen())
	if err != nil {
		return err
	}
	transform := f.ForwardInPlace
	if j.Inverse {
		transform, err = f.InverseInPlace, readAs[R](j, f.Spectrum(), f.SpectrumIn(data))
	} else {
		err = readAs[R](j, f.Layout(), data)
	}
	if err != nil {
		return err
	}
	j.bar.stage("transforming", 0.4, 0.5)(0)
	// Windows does not replace an open file.
	for _, step := range []func() error{j.in.Close, func() error { return transform(data) }, f.Close, c.Barrier} {
		if err := step(); err != nil {
			return err
		}
	}
	debug.FreeOSMemory() // the plan's scratch memory then serves the file's cache
	options := writeOptions(j.bar.stage("writing", 0.5, 1), j.In, j.Out)
	if j.Inverse {
		return npy.Write(j.Out, f.Layout(), data, options...)
	}
	return npy.Write(j.Out, f.Spectrum(), f.SpectrumIn(data), options...)
}

// planFile leaves the spectrum's boxes where the transform does, but in the file's order.
func planFile[P fft.Element, C fft.Complex](c *riffle.Comm, j fftJob, create planner[P, C]) (*fft.Plan[P, C], error) {
	shape := j.in.Header().Shape
	last := len(shape) - 1
	given := shape[last]
	if j.Real && j.Inverse {
		if shape[last] = 2 * (given - 1); j.Length != nil {
			shape[last] = *j.Length
		}
	}
	rows, err := grid.New(c, shape, grid.Whole(last))
	if err != nil {
		return nil, err
	}
	norm := fft.Norm(map[string]fft.Scaling{"backward": fft.Backward, "ortho": fft.Ortho, "forward": fft.Forward}[j.Norm])
	f, err := create(rows, norm)
	if err != nil || last == 0 {
		return f, err
	}
	var spectrum *grid.Layout
	if modes := f.Spectrum().Shape(); j.Inverse && (modes[last] != given || j.in.Header().Dtype.Kind != npy.Complex) {
		spectrum, err = withRowsOf(rows, modes[last]) // as readAs needs it
	} else {
		spectrum, err = grid.FromBox(c, modes, f.Spectrum().Box())
	}
	if err == nil {
		err = f.Close()
	}
	if err != nil {
		return nil, err
	}
	return create(rows, norm, fft.Into(spectrum))
}

// withRowsOf returns l with another length along its last axis, which is whole.
func withRowsOf(l *grid.Layout, length int) (*grid.Layout, error) {
	shape, box := l.Shape(), l.Box()
	last := len(shape) - 1
	if shape[last] = length; box.Len() > 0 {
		box.Size[last] = length
	} else {
		box = grid.Box{}
	}
	return grid.FromBox(l.Comm(), shape, box)
}

// readAs fills dst, which is zero. As in NumPy, real numbers may stand for complex ones, and rows are cut or padded to fit.
func readAs[R fft.Real, T fft.Element](j fftJob, l *grid.Layout, dst []T) error {
	h, progress := j.in.Header(), npy.Progress(j.bar.stage("reading", 0, 0.4))
	switch {
	case h.Dtype.Size != mem.Sizeof[T]():
		return readFitted[R](j.in, l, dst, progress)
	case !slices.Equal(h.Shape, l.Shape()):
		return readFitted[T](j.in, l, dst, progress)
	}
	return npy.Read(j.in, l, dst, progress)
}

// readFitted reads a file of S into a layout whose rows are whole, and puts each S at the start of its T.
func readFitted[S, T fft.Element](in *npy.File, l *grid.Layout, dst []T, progress npy.Option) error {
	last := len(l.Shape()) - 1
	given, wanted := in.Header().Shape[last], l.Shape()[last]
	rows, err := withRowsOf(l, given)
	if err != nil {
		return err
	}
	values, err := riffle.Alloc[S](l.Comm(), rows.Len())
	if err == nil {
		err = npy.Read(in, rows, values, progress)
	}
	if err != nil {
		return err
	}
	parts, step := mem.Slice[S](mem.Bytes(dst)), mem.Sizeof[T]()/mem.Sizeof[S]()
	for row := range len(values) / given {
		for i, x := range values[row*given:][:min(given, wanted)] {
			parts[(row*wanted+i)*step] = x
		}
	}
	return riffle.Free(l.Comm(), values)
}
