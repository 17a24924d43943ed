package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/outfile"
	"github.com/riffle-go/riffle/npy"
)

type fftCommand struct {
	In      string `arg:"" help:"The .npy file to read: float32, float64, complex64 or complex128."`
	Out     string `arg:"" help:"The .npy file to write. It may be the input."`
	Inverse bool   `help:"Go from the spectrum to the points."`
	Real    bool   `help:"The points are real, and the spectrum has only the last axis's modes from 0 up."`
	Length  *int   `short:"n" placeholder:"N" help:"With --real --inverse, the length of the output's last axis (default: 2(m-1) for m modes)."`
	Norm    string `enum:"backward,ortho,forward" default:"backward" help:"Which direction is scaled, as in NumPy: backward, ortho or forward."`
}

// Help is called by kong.
func (*fftCommand) Help() string {
	return `The output has the input's precision and is in C order. It appears whole or not at all.

Examples:

    riffle fft u.npy spectrum.npy
    riffle fft u.npy half.npy --real
    riffle fft half.npy u.npy --real --inverse --length 17
    mpirun -n 4 riffle fft spectrum.npy u.npy --inverse`
}

// Validate is called by kong.
func (cmd *fftCommand) Validate() error {
	switch {
	case cmd.Length == nil:
	case !cmd.Real || !cmd.Inverse:
		return errors.New("--length needs --real and --inverse")
	case *cmd.Length < 1:
		return fmt.Errorf("--length is %d, want 1 or more", *cmd.Length)
	}
	return nil
}

func (cmd *fftCommand) run(c *riffle.Comm) error {
	in, err := npy.Open(c, cmd.In)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	switch h := in.Header(); {
	case len(h.Shape) == 0 || slices.Contains(h.Shape, 0):
		return fmt.Errorf("%s has shape %v, want one axis or more, each of length 1 or more", cmd.In, h.Shape)
	case cmd.Real && !cmd.Inverse && h.Dtype.Kind == npy.Complex:
		return fmt.Errorf("%s holds %v, want float32 or float64 with --real", cmd.In, h.Dtype)
	case cmd.Real && cmd.Inverse && cmd.Length == nil && h.Shape[len(h.Shape)-1] == 1:
		return fmt.Errorf("%s has one mode on its last axis, which gives a length of 0; want --length", cmd.In)
	case c.Rank() == 0:
		if err := outfile.Check(cmd.Out); err != nil {
			return err
		}
	}
	job := fftJob{cmd, in, newProgress(c)}
	defer job.bar.close()
	switch dtype := in.Header().Dtype.String(); dtype {
	case "float32", "complex64":
		return transformFile[float32, complex64](c, job)
	case "float64", "complex128":
		return transformFile[float64, complex128](c, job)
	default:
		return fmt.Errorf("%s holds %s, want float32, float64, complex64 or complex128", cmd.In, dtype)
	}
}
