//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"

	"github.com/riffle-go/riffle/internal/transport/shm"
)

const (
	// finalizeLimit bounds MPI_Finalize, which some libraries never leave although all ranks have finished.
	finalizeLimit = 10 * time.Second
	// lull lets every rank leave its last call before any says goodbye. MPICH over TCP hangs if one rank answers
	// another's goodbye while still in that call, for the other then listens no more.
	lull = 50 * time.Millisecond
	// abortLimit bounds MPI_Abort. Other ranks leave rank 0 that long to call it, so that the library complains once.
	abortLimit = time.Second
)

type job struct {
	shm.Port
	lib        *library
	rank, size int

	node
	notes
	bulk
	effort effort
}

// Join loads the launcher's MPI library and joins the job. It is collective, and happens once in a process.
func (l Launcher) Join() (Job, error) {
	defer saveSignals()()
	handle, path, err := l.open()
	if err != nil {
		return nil, err
	}
	lib, err := bind(handle, path)
	if err != nil {
		return nil, err
	}
	if lib.invoke(lib.initThread.address, 0, 0, uintptr(lib.threadSerialized), pointer(&lib.out.a)) != 0 {
		return nil, fmt.Errorf("%s failed to start", path)
	}
	var faults error
	lib.fault = func(err error) { faults = errors.Join(faults, err) }
	lib.call(lib.setErrhandler, lib.commWorld, lib.errorsReturn)

	j := &job{lib: lib, rank: lib.integer(lib.commRank, lib.commWorld), size: lib.integer(lib.commSize, lib.commWorld)}
	if l.Size != 0 && l.Size != j.size {
		return nil, fmt.Errorf("the launcher started %d processes, but %s sees %d: it belongs to another MPI; set %s to the path of the launcher's library",
			l.Size, path, j.size, LibraryVar)
	}
	if err := j.joinNode(); err != nil {
		return nil, err
	}
	j.openNotes()
	j.openBulk()
	if faults != nil {
		return nil, faults
	}
	lib.fault = j.fault
	return j, nil
}

func (j *job) Rank() int    { return j.rank }
func (j *job) Name() string { return j.lib.path }
func (j *job) Size() int    { return j.size }

// fault turns an error in the transport into the failure notice.
func (j *job) fault(err error) { j.announce(fmt.Sprintf("rank %d: %v", j.rank, err)) }

// announce tells every rank, unless a rank of this node has done so.
func (j *job) announce(notice string) {
	if j.announceNearby(notice) {
		j.announceFar(notice)
	}
}

func (j *job) Fail(notice string) {
	j.Leave()
	j.announce(notice)
	for _, p := range j.neighbours {
		for p.mailbox.Visiting() {
			j.Yield()
		}
	}
	j.abandonTransfers()
}

// Retire leaves the pages to Free where the system cannot take them.
func (j *job) Retire(block []byte) bool {
	_ = unix.Fallocate(j.heap.fd, unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, int64(j.Locate(block)), int64(len(block)))
	return false
}

func (j *job) Finish(failed bool) int {
	j.meet()
	return slices.Index(gather(j.lib, j.lib.commWorld, failed), true)
}

// meet waits for every rank, and drops whatever comes meanwhile.
func (j *job) meet() {
	barrier := j.lib.handle(j.lib.ibarrier, j.lib.commWorld)
	j.discardUntil(func() bool { return j.lib.finished(barrier) })
}

func (j *job) Renew() {
	j.meet()
	// What is still on its way has the old world's tags, and its buffers stay pinned.
	j.abandoned, j.transfers = append(j.abandoned, j.transfers...), nil
	j.worldTag = (j.worldTag + noteTags) % (j.maxTag / noteTags * noteTags)
	j.meet()
	j.Reset()
	// A rank that is past this barrier may post at once, so nothing is dropped in it.
	for barrier := j.lib.handle(j.lib.ibarrier, j.lib.commWorld); !j.lib.finished(barrier); {
		j.Yield()
	}
}

// discardUntil drops whatever comes, so that its senders can finish, until done says to stop.
func (j *job) discardUntil(done func() bool) {
	for idle := 0; !done(); idle++ {
		for j.Poll() != nil {
			idle = 0
		}
		j.discardBulk()
		if idle < 1000 {
			j.Yield()
		} else {
			time.Sleep(100 * time.Microsecond)
		}
	}
}

func (j *job) Exit(status int) {
	time.AfterFunc(finalizeLimit, func() { os.Exit(status) })
	// If any rank cannot leave MPI cleanly, none tries. Agreeing on that also lets all have their say first.
	if j.Finish(j.loose && status != 0) >= 0 {
		j.Abort(status)
	}
	j.closeWindows()
	if !j.alone() {
		time.Sleep(lull)
	}
	j.lib.invoke(j.lib.finalize.address)
	// Libraries finish their goodbyes in C's exit handlers, which Go's exit skips.
	j.lib.invoke(j.lib.exit.address, uintptr(status))
}

// Abort does not simply exit, because MPICH's launcher then sometimes reports success.
func (j *job) Abort(status int) {
	time.Sleep(lull) // the launcher drops output that is still on its way
	if j.rank > 0 {
		time.Sleep(abortLimit)
	}
	time.AfterFunc(abortLimit, func() { os.Exit(status) })
	purego.SyscallN(j.lib.abort.address, j.lib.commWorld, uintptr(status)) // invoke belongs to the rank's goroutine
	os.Exit(status)
}
