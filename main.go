package riffle

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/transport/mpi"
	"github.com/riffle-go/riffle/internal/world"
)

const (
	ranksVar = "RIFFLE_RANKS"
	// grace is how long Main waits for the ranks to return once the world has failed.
	grace = 5 * time.Second
)

// Main runs fn on every rank of the program, and then exits: with status 0 if all went well, and otherwise
// with status 1 after printing the first failure. Call it once, from main.
//
// Under an MPI launcher each process is a rank, and Main loads the launcher's MPI library. Otherwise the ranks
// are goroutines, as many as the environment variable RIFFLE_RANKS says, or else GOMAXPROCS.
//
// With RIFFLE_STATS=on it prints the world's [Summary] on standard error at the end, and with RIFFLE_TRACE=file it writes a trace.
//
// An interrupt, a hang-up or SIGTERM fails the world. After any failure the ranks have 5 seconds to return.
func Main(fn func(c *Comm) error) {
	if err := start(fn); err != nil {
		report(err)
		os.Exit(1)
	}
	os.Exit(0)
}

func start(fn func(c *Comm) error) error {
	w, err := newWatch(os.Stderr)
	if err != nil {
		return err
	}
	// Asking for a signal would undo nohup's ignoring it.
	signals := append(slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored), syscall.SIGTERM)
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	p, err := world.NewProcess(ctx)
	if err != nil {
		stop()
		return err
	}
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	var joined atomic.Pointer[mpi.Job]
	context.AfterFunc(p.Context(), func() {
		time.Sleep(grace)
		w.trace.Salvage()
		report(context.Cause(p.Context()))
		if job := joined.Load(); job != nil {
			(*job).Abort(1)
		}
		os.Exit(1)
	})

	launcher, launched := mpi.Launched()
	if !launched {
		ranks, err := wantedRanks(runtime.GOMAXPROCS(0))
		if err != nil {
			return err
		}
		return runGoroutines(p, ranks, w, fn)
	}

	// Some libraries expect to be finalised by the thread that initialised them.
	runtime.LockOSThread()
	job, err := launcher.Join()
	if err != nil {
		return err
	}
	joined.Store(&job)
	run := func(c *world.Comm) error {
		ranks, err := wantedRanks(c.Size())
		if err == nil && ranks != c.Size() {
			err = fmt.Errorf("%d ranks were asked for, but the MPI launcher started %d: under a launcher, leave the number to it", ranks, c.Size())
		}
		if err != nil {
			return err
		}
		return w.serve(c, fn)
	}
	p.Serve(job, run, func(err error) {
		failed := job.Finish(err != nil)
		if failed == job.Rank() {
			report(context.Cause(p.Context()))
		}
		if w.finishJob(job) && failed < 0 {
			job.Exit(0)
		}
		// Once it has passed on a signal, MPICH's launcher may lose the status of ranks that exit.
		if job.Finish(ctx.Err() != nil) >= 0 {
			job.Abort(1)
		}
		job.Exit(1)
	})
	return nil
}

func wantedRanks(byDefault int) (int, error) {
	text := cmp.Or(os.Getenv(ranksVar), strconv.Itoa(byDefault))
	ranks, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("%s is %q, want a number from 1 to %d", ranksVar, text, inproc.MaxRanks)
	}
	return ranks, nil
}

func report(err error) {
	fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
}
