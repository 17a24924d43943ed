//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"runtime"
	"unsafe"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// maxMessage is the most bytes in one MPI message, whose count is an int.
const maxMessage = 1 << 30

type bulk struct {
	bulkComm     uintptr
	messageLimit int
	tag, maxTag  int
	transfers    []*transfer // in flight
	abandoned    []*transfer // by earlier worlds
	idle         mem.Pool[transfer]
	channelComm  uintptr
	channelTag   int
	persistents  mem.Pool[persistent]
	windows      []uintptr
	loose        bool // a failure may leave requests that can never end
	waste        []byte
}

// transfer is one or more messages with one tag, which MPI keeps in order.
type transfer struct {
	job      *job
	index    int  // in job.transfers
	callers  bool // the buffer may be the caller's, so a failure must see it out
	requests []uintptr
	finished int
	pins     [2]runtime.Pinner // one allocates if it holds more than a few
}

func (j *job) openBulk() {
	j.bulkComm = j.lib.handle(j.lib.commDup, j.lib.commWorld)
	j.channelComm = j.lib.handle(j.lib.commDup, j.lib.commWorld)
	j.messageLimit, j.maxTag = maxMessage, j.lib.tagLimit()
}

func (j *job) Send(to int, data []byte) (int, transport.Transfer) {
	j.tag = (j.tag + 1) % j.maxTag
	return j.tag, j.start(j.lib.isend, to, j.tag, data)
}

func (j *job) Receive(from, tag int, data []byte) transport.Transfer {
	return j.start(j.lib.irecv, from, tag, data)
}

func (j *job) newTransfer(callers bool, buffers ...[]byte) *transfer {
	t := j.idle.Get()
	t.job, t.callers, t.index, t.requests, t.finished = j, callers, len(j.transfers), t.requests[:0], 0
	j.transfers = append(j.transfers, t)
	for i, b := range buffers {
		t.pins[i/4].Pin(unsafe.SliceData(b))
	}
	return t
}

// add takes a request, or 0 from a call that has failed the world.
func (t *transfer) add(request uintptr) {
	if request != 0 {
		t.requests = append(t.requests, request)
	}
}

func (j *job) start(f function, peer, tag int, data []byte) *transfer {
	t := j.newTransfer(true, data)
	for len(data) > 0 {
		n := min(len(data), j.messageLimit)
		t.add(j.lib.handle(f, mem.Address(data), uintptr(n), j.lib.byteType, uintptr(peer), uintptr(tag), j.bulkComm))
		data = data[n:]
	}
	return t
}

// Done never says yes after a failure, since a message may have been lost.
func (t *transfer) Done() bool {
	j := t.job
	if !t.over() || j.Notice() != "" {
		return false
	}
	last := len(j.transfers) - 1
	j.transfers[t.index], j.transfers[last].index = j.transfers[last], t.index
	j.transfers = j.transfers[:last]
	j.idle.Put(t)
	return true
}

// over reports whether MPI has let go of the buffer.
func (t *transfer) over() bool {
	for ; t.finished < len(t.requests); t.finished++ {
		if !t.job.lib.finished(t.requests[t.finished]) {
			return false
		}
	}
	t.pins[0].Unpin()
	t.pins[1].Unpin()
	return true
}

// abandonTransfers sees every bulk transfer out. A receive is posted only after its send, so it
// ends by itself. A send ends once its receiver has failed too, and discards it.
func (j *job) abandonTransfers() {
	for _, t := range j.transfers {
		if t.callers {
			j.discardUntil(t.over)
		}
	}
	j.discardUntil(func() bool { return j.Unsent() == 0 })
}

// discardBulk receives and drops one message that no receive is waiting for.
func (j *job) discardBulk() {
	l := j.lib
	from, tag, found := l.probe(j.bulkComm)
	if !found {
		return
	}
	l.call(l.getCount, pointer(&l.out.status), l.byteType, pointer(&l.out.a))
	j.waste = mem.Resize(j.waste, int(l.out.a))
	var pin runtime.Pinner
	defer pin.Unpin()
	pin.Pin(unsafe.SliceData(j.waste))
	l.call(l.recv, mem.Address(j.waste), uintptr(len(j.waste)), l.byteType, uintptr(from), uintptr(tag), j.bulkComm, pointer(&l.out.status))
}
