//go:build linux

package faults

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/blocksparse"
	"github.com/riffle-go/riffle/grid"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/mtx"
	"github.com/riffle-go/riffle/npy"
)

var programs = Programs{
	"stuck writer": writeAndStick, "full disk": fillDisk, "much memory": shareMuch, "no shared memory": exhaustMemory, "slow rank": awaitSlowRank,
}

const (
	shm          = "/dev/shm"
	containerShm = 64 << 20
	stuck        = "stuck with processes"
)

func output(name string) string { return filepath.Join(os.Getenv(dirVar), name) }

// writeAndStick holds shared memory and stops partway through a file, where it prints the ranks' process ids.
func writeAndStick(c *riffle.Comm) error {
	l, pids := Must(grid.New(c, []int{1 << 18})), make([]int, c.Size())
	Check(riffle.AllGather(c, pids, []int{os.Getpid()}))
	return npy.Write(output("out.npy"), l, Must(riffle.Alloc[float64](c, l.Len())), npy.Progress(func(float64) {
		fmt.Println(stuck, strings.Trim(fmt.Sprint(pids), "[]"))
		<-c.Context().Done()
	}))
}

func litter(t *testing.T, m Machine, dir string, want ...string) {
	t.Helper()
	var names []string
	for _, entry := range Must(os.ReadDir(m.Path(dir))) {
		names = append(names, entry.Name())
	}
	if Equal(dir, names, want) != nil {
		t.Errorf("%s holds %q, want %q", dir, names, want)
	}
}

func TestSignalsLeaveNothing(t *testing.T) {
	const launcher = -1
	EachWay(t, func(t *testing.T, l Launcher) {
		for name, k := range map[string]struct {
			signal syscall.Signal
			victim int
		}{"Ctrl-C": {syscall.SIGINT, launcher}, "kill -9 of rank 0": {syscall.SIGKILL, 0}, "kill -9 of another": {syscall.SIGKILL, culprit}} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				m := NewMachine(t, map[string]int{shm: containerShm})
				Check(os.WriteFile(filepath.Join(dir, "out.npy"), []byte("older"), 0o666))
				cmd := m.Inside(l.ProgramCommand(ranks, "stuck writer", dirVar+"="+dir))
				var complaints strings.Builder
				cmd.Stderr = &complaints
				stdout := Must(cmd.StdoutPipe())
				Check(cmd.Start())
				var pids []string
				for lines := bufio.NewScanner(stdout); pids == nil && lines.Scan(); {
					if rest, ok := strings.CutPrefix(lines.Text(), stuck); ok {
						pids = strings.Fields(rest)
					}
				}
				if pids == nil {
					t.Fatalf("it ended too soon: %v\n%s", cmd.Wait(), &complaints)
				}
				// The command is timeout, whose one child is the launcher.
				victim := strings.TrimSpace(string(Must(os.ReadFile(fmt.Sprintf("/proc/%[1]d/task/%[1]d/children", cmd.Process.Pid)))))
				if k.victim != launcher {
					victim = pids[k.victim]
				}
				Check(syscall.Kill(Must(strconv.Atoi(victim)), k.signal))
				rest := Must(io.ReadAll(stdout))
				const timedOut = 124
				if err := cmd.Wait(); err == nil || cmd.ProcessState.ExitCode() == timedOut {
					t.Errorf("it ends with %v\n%s%s", err, rest, &complaints)
				}
				litter(t, m, shm)
				litter(t, m, dir, "out.npy")
				if old := Must(os.ReadFile(filepath.Join(dir, "out.npy"))); string(old) != "older" {
					t.Errorf("the older file now has %d bytes", len(old))
				}
			})
		}
	})
}

// refusal returns an error unless err is a riffle.Error from a call, for a system error.
func refusal(err error, call string, kind error) error {
	if e, ok := errors.AsType[*riffle.Error](err); !ok || e.Call != call || !errors.Is(err, kind) {
		return fmt.Errorf("%s gives %v, want %v", call, err, kind) //nolint:errorlint // either may be absent
	}
	return nil
}

// fillDisk writes a file whose size is known in advance, and one whose size is not.
func fillDisk(c *riffle.Comm) error {
	l, m := Must(grid.New(c, []int{1 << 16})), Must(blocksparse.New(c, []int{100}, []int{100}))
	if m.Owns(0, 0) {
		for i := range Must(m.Reserve(0, 0)) {
			Must(m.Reserve(0, 0))[i] = 1. / 3
		}
	}
	return cmp.Or(
		refusal(npy.Write(output("out.npy"), l, make([]float64, l.Len())), "npy.Write", syscall.ENOSPC),
		refusal(mtx.Write(output("out.mtx"), m), "mtx.Write", syscall.ENOSPC),
		npy.Write(output("small.npy"), Must(grid.New(c, []int{c.Size()})), []byte{1}))
}

func TestFullDiskIsAnError(t *testing.T) {
	EachWay(t, func(t *testing.T, l Launcher) {
		dir := t.TempDir()
		// Ranks that cannot tell that they are on one machine give the file a temporary name.
		for _, room := range []map[string]int{{dir: 64 << 10}, {dir: 64 << 10, "/proc/sys/kernel/random": 1}} {
			m := NewMachine(t, room)
			if out, err := m.Inside(l.ProgramCommand(ranks, "full disk", dirVar+"="+dir)).CombinedOutput(); err != nil {
				t.Errorf("%v: %v\n%s", room, err, out)
			}
			litter(t, m, dir, "small.npy")
		}
	})
}

// shareMuch transposes between shared arrays that a container's /dev/shm could not hold.
func shareMuch(c *riffle.Comm) error {
	from := Must(grid.New(c, []int{2100, 2100}, grid.Whole(1)))
	to := Must(from.Pencil(0, grid.Order(1, 0)))
	dst, src := Must(riffle.Alloc[int](c, to.Len())), Must(riffle.Alloc[int](c, from.Len()))
	for i := range src {
		src[i] = c.Rank()
	}
	Check(Must(grid.NewTranspose[int](to, from)).Forward(dst, src))
	return Equal("the last rank's part", dst[len(dst)-1:], []int{c.Size() - 1})
}

// riffle keeps nothing in /dev/shm. An MPI does, and may refuse to start when that is full.
func TestFullDevShmIsNoCrash(t *testing.T) {
	EachLauncher(t, func(t *testing.T, l Launcher) {
		for _, room := range []int{containerShm, 4096} {
			m := NewMachine(t, map[string]int{shm: room})
			out, err := m.Inside(l.ProgramCommand(ranks, "much memory")).CombinedOutput()
			text := strings.ToLower(string(out))
			if refused := room < containerShm && strings.Contains(text, "mpi_init"); err != nil && !refused || strings.Contains(text, "sigbus") || strings.Contains(text, "bus error") {
				t.Errorf("with %d bytes: %v\n%s", room, err, out)
			}
		}
	})
}

// exhaustMemory limits one process's files, of which its shared memory is one.
func exhaustMemory(c *riffle.Comm) error {
	if c.Rank() == culprit {
		Check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 32 << 20, Max: 32 << 20}))
	}
	return cmp.Or(refusal(second(riffle.Alloc[byte](c, 20<<20)), "riffle.Alloc", syscall.EFBIG), second(riffle.Alloc[byte](c, 1<<20)))
}

func TestExhaustedSharedMemoryIsAnError(t *testing.T) {
	EachLauncher(t, func(t *testing.T, l Launcher) {
		if out, err := l.Program(ranks, "no shared memory"); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	})
}
