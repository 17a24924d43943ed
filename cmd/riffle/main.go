// Riffle redistributes arrays from the command line, on goroutines or under mpirun. Run "riffle --help".
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"

	"github.com/alecthomas/kong"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/transport/mpi"
)

const usageStatus = 2

const description = `Move array data between ranks, which are goroutines or, under mpirun, processes.

Examples:

    riffle transpose in.npy out.npy --axes 2,0,1
    mpirun -n 4 riffle transpose in.npy out.npy
    riffle multiply a.mtx b.mtx c.mtx --block 8
    riffle fft u.npy spectrum.npy --real
    riffle bench --ranks 2
    mpirun -n 4 riffle doctor

The exit status is 0 on success, 1 on a failure and 2 on bad usage.`

type commandLine struct {
	Ranks *int `placeholder:"N" help:"How many goroutine ranks to run (default: RIFFLE_RANKS, or one a core). Under mpirun, leave it out."`

	Transpose transposeCommand `cmd:"" help:"Permute the axes of a .npy file, as numpy.transpose does."`
	Multiply  multiplyCommand  `cmd:"" help:"Multiply two sparse matrices in Matrix Market files."`
	FFT       fftCommand       `cmd:"" name:"fft" help:"Transform a .npy file, as numpy.fft.fftn and its kin do."`
	Bench     benchCommand     `cmd:"" help:"Time and check each pattern, beside a plain copy."`
	Doctor    doctorCommand    `cmd:"" help:"Report on this machine and launcher, run a self-check, and say what to change."`
	Schedule  scheduleCommand  `cmd:"" help:"Print and check the round-robin pairing of P ranks."`
}

// command is a subcommand with its arguments. All ranks run the same one, so run must not change it.
type command interface {
	run(c *riffle.Comm) error
}

// Validate is called by kong.
func (l *commandLine) Validate() error {
	if l.Ranks != nil && (*l.Ranks < 1 || *l.Ranks > inproc.MaxRanks) {
		return fmt.Errorf("--ranks is %d, want 1 to %d", *l.Ranks, inproc.MaxRanks)
	}
	return nil
}

func main() {
	var line commandLine
	var help bytes.Buffer
	parser := kong.Must(&line, kong.Name("riffle"), kong.Description(description),
		kong.WithHyphenPrefixedParameters(true), // for --axes -1,0
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(&help, &help), kong.Exit(func(status int) { exit(os.Stdout, help.String(), status) }))
	parsed, err := parser.Parse(os.Args[1:])
	if err == nil && line.Ranks != nil {
		err = os.Setenv("RIFFLE_RANKS", strconv.Itoa(*line.Ranks))
	}
	if err != nil {
		exit(os.Stderr, fmt.Sprintf("riffle: %v (see riffle --help)\n", err), usageStatus)
	}
	if parsed.Command() == "doctor" {
		examineProcess()
	}
	riffle.Main(parsed.Selected().Target.Addr().Interface().(command).run)
}

// exit prints text and ends the program. Under a launcher it joins the job, so that only one process prints.
func exit(w io.Writer, text string, status int) {
	if launcher, ok := mpi.Launched(); ok {
		runtime.LockOSThread()
		if job, err := launcher.Join(); err == nil {
			if job.Rank() == 0 {
				_, _ = io.WriteString(w, text)
			}
			job.Finish(false)
			job.Exit(status)
		}
	}
	_, _ = io.WriteString(w, text)
	os.Exit(status)
}
