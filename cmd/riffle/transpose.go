package main

import (
	"errors"
	"os"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/outfile"
	"github.com/riffle-go/riffle/npy"
)

type transposeCommand struct {
	In   string   `arg:"" help:"The .npy file to read."`
	Out  string   `arg:"" help:"The .npy file to write. It may be the input."`
	Axes axisList `placeholder:"2,0,1" sep:"none" help:"For each axis of the output, the input's axis that it is; -1 is the last (default: reversed)."`
}

// Help is called by kong.
func (*transposeCommand) Help() string {
	return `The output has the input's dtype and is in C order. It appears whole or not at all.

Examples:

    riffle transpose matrix.npy matrix.npy
    riffle transpose in.npy out.npy --axes 2,0,1
    riffle transpose in.npy out.npy --axes -1,0,1 --ranks 4
    mpirun -n 4 riffle transpose in.npy out.npy`
}

func (cmd *transposeCommand) run(c *riffle.Comm) error {
	in, err := npy.Open(c, cmd.In)
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }()
	axes, err := cmd.Axes.permutation(len(in.Header().Shape))
	if err == nil && c.Rank() == 0 {
		err = outfile.Check(cmd.Out)
	}
	if err != nil {
		return err
	}
	bar := newProgress(c)
	defer bar.close()
	return npy.Transpose(c, cmd.Out, in, axes, writeOptions(bar.stage("transposing", 0, 1), cmd.In, cmd.Out)...)
}

func writeOptions(report func(float64), in, out string) []npy.Option {
	options := []npy.Option{npy.Progress(report)}
	if sameFile(in, out) {
		options = append(options, npy.Sync()) // the only copy of the data is at stake
	}
	return options
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errors.Join(errA, errB) == nil && os.SameFile(infoA, infoB)
}
