//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/shm"
)

// node is a process's view of those that it shares memory with.
type node struct {
	heap       *heap
	peers      []*peer // by rank; nil for a far one
	neighbours []*peer // the near ranks, this one included
	crowded    bool
}

type peer struct {
	file    *file
	mailbox *shm.Mailbox
	board   *shm.Board
}

// front is the first block of every process's heap. The board in use is the first neighbour's.
type front struct {
	mailbox shm.Mailbox
	board   shm.Board
	token   uint64 // proves that a process id led to the right file
}

// card is what a process tells its node about itself.
type card struct {
	rank, pid, fd int
	front         transport.Address
	token         uint64
	cpus          unix.CPUSet
	sharing       bool
}

// joinNode maps the fronts of the node's processes. If any of them cannot, as from
// a container of its own, each stays alone and MPI carries everything.
func (j *job) joinNode() error {
	setting := os.Getenv(SharedMemoryVar)
	if setting != "" && setting != "on" && setting != "off" {
		return fmt.Errorf("%s is %q, want on or off", SharedMemoryVar, setting)
	}
	var err error
	if j.heap, err = newHeap(); err != nil {
		return err
	}
	block, err := j.heap.alloc(mem.Sizeof[front]())
	if err != nil {
		return err
	}
	own := &mem.Slice[front](block)[0]
	own.token = rand.Uint64()
	mine := card{rank: j.rank, pid: os.Getpid(), fd: j.heap.fd, front: j.heap.locate(block), token: own.token, sharing: setting != "off"}
	_ = unix.SchedGetaffinity(0, &mine.cpus) // no cores at all reads as crowded, which is safe

	comm := j.lib.handle(j.lib.commSplitType, j.lib.commWorld, uintptr(j.lib.commTypeShared), uintptr(j.rank), j.lib.infoNull)
	cards := gather(j.lib, comm, mine)
	j.crowded = len(cards) > countCores(cards)

	self := &peer{&j.heap.file, &own.mailbox, &own.board}
	found := make([]*peer, len(cards))
	for i, c := range cards {
		if c.rank == j.rank {
			found[i] = self
		} else if c.sharing {
			found[i] = c.open()
		}
	}
	if slices.Contains(gather(j.lib, comm, slices.Contains(found, nil)), true) {
		cards, found = []card{mine}, []*peer{self}
	}
	j.peers, j.neighbours = make([]*peer, j.size), found
	for i, c := range cards {
		j.peers[c.rank] = found[i]
	}
	j.Own, j.Board = self.mailbox, found[0].board
	return nil
}

func countCores(cards []card) (n int) {
	for word := range cards[0].cpus {
		var union uint64
		for i := range cards {
			union |= uint64(cards[i].cpus[word])
		}
		n += bits.OnesCount64(union)
	}
	return n
}

// open maps the front of the card's process, or returns nil.
func (c *card) open() *peer {
	path := fmt.Sprintf("/proc/%d/fd/%d", c.pid, c.fd)
	// In another process-id namespace the path is a stranger's, and must not even be opened.
	if target, _ := os.Readlink(path); target != "/memfd:"+fileName+" (deleted)" {
		return nil
	}
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	f := &file{fd: fd}
	block, err := f.reach(c.front, mem.Sizeof[front]())
	if err != nil || mem.Slice[front](block)[0].token != c.token {
		_ = unix.Close(fd)
		return nil
	}
	theirs := &mem.Slice[front](block)[0]
	return &peer{f, &theirs.mailbox, &theirs.board}
}

func (n *node) Near(rank int) bool                { return n.peers[rank] != nil }
func (n *node) Crowded() bool                     { return n.crowded }
func (n *node) Alloc(size int) ([]byte, error)    { return n.heap.alloc(size) }
func (n *node) Free(block []byte)                 { n.heap.free(block) }
func (n *node) Locate(b []byte) transport.Address { return n.heap.locate(b) }

// alone reports whether the whole job is on this node.
func (n *node) alone() bool { return len(n.neighbours) == len(n.peers) }

func (j *job) Reach(rank int, at transport.Address, n int) []byte {
	b, err := j.peers[rank].file.reach(at, n)
	if err != nil {
		j.fault(err)
	}
	return b
}

// announceNearby puts the notice on the node's board, and reports whether it is the first.
func (j *job) announceNearby(notice string) bool {
	if !j.Announce(notice) {
		return false
	}
	for _, p := range j.neighbours {
		wake(p.mailbox)
	}
	return true
}

func (j *job) Yield() {
	_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
}

// Naps bound a sleep that MPI cannot interrupt, since it moves only when called.
const (
	napDeserted     = 8 * time.Millisecond
	napAwaitingNote = 500 * time.Microsecond
	napInTransfer   = 20 * time.Microsecond
	timerSlack      = 50 * time.Microsecond // what the kernel adds to any sleep
	napShare        = 32                    // a nap lengthens a wait by one part in this many at most
)

const futexWait, futexWake = 0, 1

func (j *job) Streaming() bool { return len(j.transfers) > 0 || j.arriving != 0 || j.Unsent() > 0 }

func (j *job) Park(idle, limit time.Duration, deserted bool) {
	nap, streaming := napAwaitingNote, j.Streaming()
	switch {
	case streaming && deserted:
		defer j.effort.wake()
		nap = j.effort.rest()
	case streaming:
		nap = napInTransfer
	case deserted:
		nap = napDeserted
	}
	if streaming || !j.alone() {
		limit = min(limit, nap, idle/napShare-timerSlack)
	}
	if limit <= 0 {
		j.Yield()
		return
	}
	if j.Doze() {
		timeout := unix.NsecToTimespec(int64(limit))
		_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&j.Own.Asleep)), futexWait, 1, uintptr(unsafe.Pointer(&timeout)), 0, 0)
	}
	j.Own.Asleep.Store(0)
}

func (j *job) Wake() { wake(j.Own) }

func (j *job) Nudge(rank int) {
	j.peers[rank].mailbox.Nudge()
	wake(j.peers[rank].mailbox)
}

func wake(m *shm.Mailbox) {
	if m.Rouse() {
		_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(&m.Asleep)), futexWake, 1)
	}
}
