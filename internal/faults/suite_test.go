//go:build linux

package faults

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/transport/mpi"
	"github.com/riffle-go/riffle/internal/world"
)

const (
	goroutineLimit, mpiLimit = time.Second, 10 * time.Second
	// dirVar gives a launched process its folder, and shareVar makes it run that share of the suite.
	dirVar, shareVar = "RIFFLE_TEST_DIR", "RIFFLE_TEST_SHARE"
)

var huge = os.Getenv("RIFFLE_TEST_HUGE") != ""

func TestMain(m *testing.M) {
	if launcher, launched := mpi.Launched(); launched && os.Getenv(shareVar) != "" {
		serveSuite(Must(launcher.Join()), os.Getenv(dirVar), os.Getenv(shareVar))
	}
	programs.Serve()
	m.Run()
}

// Every trial runs once with Auto and once with another method, on topologies taken in turn.
func TestEveryFaultInEveryCall(t *testing.T) {
	all := Must(trials(t.TempDir()))
	if testing.Short() {
		all = cover(all)
	}
	t.Logf("%d calls, %d trials", len(calls), len(all))
	methods := riffle.Methods()[1:]
	rounds := 2
	if huge {
		rounds = len(Topologies) + len(methods)
	}
	const atOnce = 6 // a deadlock's ranks mostly sleep
	var workers sync.WaitGroup
	for worker := range atOnce {
		dir := t.TempDir()
		workers.Go(func() {
			for i := worker; i < len(all); i += atOnce {
				for round := range rounds {
					trial, topology := all[i], Topologies[(i+round)%len(Topologies)]
					if round >= max(1, rounds-len(methods)) {
						trial.method = methods[(i/len(Topologies)+round)%len(methods)]
					}
					if err := trial.passes(topology, dir); err != nil {
						t.Errorf("%v, %v: %v", trial, topology, err)
					}
				}
			}
		})
	}
	workers.Wait()
}

// passes forgives lateness twice, since a busy machine may stall any one run.
func (t trial) passes(topology Topology, dir string) (err error) {
	for range 3 {
		err = nil
		for rank, o := range t.onGoroutines(topology, dir) {
			if wrong := o.judge(goroutineLimit, true); errors.Is(wrong, errLate) || errors.Is(wrong, errUnheard) {
				err = wrong
			} else if wrong != nil {
				return fmt.Errorf("on rank %d: %w", rank, wrong)
			}
		}
		if err == nil {
			break
		}
	}
	return err
}

// Each launch runs many worlds, one after another. All trials need RIFFLE_TEST_HUGE, and several launches.
func TestEveryFaultUnderMPI(t *testing.T) {
	EachLauncher(t, func(t *testing.T, l Launcher) {
		shares := []string{"0 0"}
		if huge {
			shares = []string{"0 4", "1 4", "2 4", "3 4"}
		}
		for _, sharing := range []string{"on", "off"} {
			for _, share := range shares {
				dir := t.TempDir()
				out, _ := l.Program(ranks, "", dirVar+"="+dir, shareVar+"="+share, mpi.SharedMemoryVar+"="+sharing)
				for rank := range ranks {
					if log, _ := os.ReadFile(logPath(dir, rank)); !strings.HasPrefix(string(log), finished) {
						t.Errorf("shared memory %s, share %s, rank %d:\n%s\n%s", sharing, share, rank, log, out)
					}
				}
			}
		}
	})
}

const finished = "all trials have run"

func logPath(dir string, rank int) string { return filepath.Join(dir, fmt.Sprint("log", rank)) }

// serveSuite logs the trials that go wrong. Share "i n" is every n-th from the i-th on, and "0 0" a cover.
func serveSuite(job mpi.Job, dir, share string) {
	log := Must(os.Create(logPath(dir, job.Rank())))
	all := Must(trials(Must(os.MkdirTemp(dir, ""))))
	var first, step int
	if Must(fmt.Sscan(share, &first, &step)); step == 0 {
		all, step = cover(all), 1
	}
	methods := slices.Concat(riffle.Methods(), slices.Repeat([]riffle.Method{riffle.Auto}, 2*len(riffle.Methods())))
	forgiven := 0 // a trial cannot be repeated, since each rank judges alone
	for i := first; i < len(all); i += step {
		t := all[i]
		t.method = methods[i*7%len(methods)]
		p := Must(world.NewProcess(context.Background()))
		if err := t.serve(p, job, dir).judge(mpiLimit, false); errors.Is(err, errUnheard) && forgiven < 2 {
			forgiven++
		} else if err != nil {
			Must(fmt.Fprintf(log, "%v: %v\n", t, err))
		}
		p.Cancel(nil)
		job.Renew()
	}
	Must(fmt.Fprintln(log, finished))
	job.Finish(false)
	os.Exit(0) // the failed worlds have left requests that MPI could not finalise
}
