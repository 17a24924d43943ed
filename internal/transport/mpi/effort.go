//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"time"

	"golang.org/x/sys/unix"
)

// A poll that moves no data takes less processor time than this, plus a part of the nap before it, which cools the caches.
const idlePoll, coolingShare = 12 * time.Microsecond, 128

// effort tells whether a long transfer is moving, which MPI does not say, by what polling costs.
// The peer cannot always tell either: its answer may be queued behind the data.
type effort struct {
	woke   time.Duration // on the thread's processor clock
	nap    time.Duration
	worked time.Time
}

func threadTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t)
	return time.Duration(t.Nano())
}

// rest returns how long to nap: a part of the time since polls last moved data.
func (e *effort) rest() time.Duration {
	if threadTime()-e.woke > idlePoll+e.nap/coolingShare {
		e.worked = time.Now()
	}
	e.nap = min(napDeserted, max(napInTransfer, time.Since(e.worked)/napShare))
	return e.nap
}

func (e *effort) wake() { e.woke = threadTime() }
