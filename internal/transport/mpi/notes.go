//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

const (
	noteTag, noticeTag, noteTags = 0, 1, 2
	// maxUnsent bounds the notes that MPI holds at once.
	maxUnsent = 1024
	// farBody is just under the size at which MPIs over TCP wait for the receiver before they send.
	farBody = 60 << 10
)

// packet is a note as MPI carries it. Only the used part of the body is sent.
type packet struct {
	header transport.Header
	size   int
	body   [farBody]byte
	pinned bool // for good; never sent
}

type outgoing struct {
	packet  *packet
	request uintptr
}

// notes carries notes between nodes.
type notes struct {
	noteComm  uintptr
	worldTag  int // is added to each tag
	unsent    []outgoing
	spare     mem.Pool[packet]
	incoming  *packet
	arriving  uintptr // the receive into incoming, or 0
	delivered bool    // the last Poll returned incoming
	far       transport.Note
}

func (j *job) openNotes() {
	j.noteComm = j.lib.handle(j.lib.commDup, j.lib.commWorld)
	j.incoming = j.newPacket()
}

func (j *job) newPacket() *packet {
	p := j.spare.Get()
	if !p.pinned {
		p.pinned = true
		j.lib.pins.Pin(p)
	}
	return p
}

func (j *job) Post(to int, h *transport.Header, body []byte) bool {
	if p := j.peers[to]; p != nil {
		if !p.mailbox.Post(j.rank, h, body) {
			return false
		}
		wake(p.mailbox)
		return true
	}
	if len(j.unsent) >= maxUnsent {
		if j.reclaim(); len(j.unsent) >= maxUnsent {
			return false
		}
	}
	j.postFar(to, noteTag, h, body)
	return true
}

func (j *job) postFar(to, tag int, h *transport.Header, body []byte) {
	p := j.newPacket()
	p.header, p.size = *h, copy(p.body[:], body)
	size := unsafe.Offsetof(p.body) + uintptr(p.size)
	request := j.lib.handle(j.lib.isend, pointer(p), size, j.lib.byteType, uintptr(to), uintptr(j.worldTag+tag), j.noteComm)
	if request != 0 {
		j.unsent = append(j.unsent, outgoing{p, request})
	}
}

// reclaim takes back the packets that MPI has sent.
func (j *job) reclaim() {
	kept := 0
	// A fault during the loop appends notices.
	for i := 0; i < len(j.unsent); i++ { //nolint:intrange // see above
		if o := j.unsent[i]; j.lib.finished(o.request) {
			j.spare.Put(o.packet)
		} else {
			j.unsent[kept] = o
			kept++
		}
	}
	j.unsent = j.unsent[:kept]
}

func (j *job) NoteLimit(rank int) int {
	if j.Near(rank) {
		return transport.MaxBody
	}
	return farBody
}

func (j *job) Unsent() int {
	j.reclaim()
	return len(j.unsent)
}

func (j *job) Poll() *transport.Note {
	// Within a node no note comes through MPI, but asking it is what keeps transfers and windows moving.
	if n := j.Port.Poll(); n != nil || j.alone() && len(j.transfers)+len(j.windows) == 0 {
		return n
	}
	// Asking MPI in vain costs a system call, and the note just delivered may be all that the caller needs.
	if j.delivered {
		j.delivered = false
		return nil
	}
	if j.arriving == 0 {
		// A standing receive from any source would do, but MPICH 5 on UCX may never complete one.
		from, tag, found := j.lib.probe(j.noteComm)
		if !found {
			return nil
		}
		j.arriving = j.lib.handle(j.lib.irecv, pointer(j.incoming), unsafe.Offsetof(j.incoming.pinned), j.lib.byteType, uintptr(from), uintptr(tag), j.noteComm)
	}
	if j.arriving == 0 || !j.lib.finished(j.arriving) {
		return nil
	}
	j.arriving, j.delivered = 0, true
	from, tag := j.lib.envelope()
	body := j.incoming.body[:j.incoming.size]
	if tag -= j.worldTag; tag == noticeTag {
		j.announceNearby(string(body))
	}
	// After a fault the packet is not to be trusted.
	if tag != noteTag || j.Notice() != "" {
		return nil
	}
	j.far = transport.Note{From: from, Header: j.incoming.header, Body: body}
	return &j.far
}

func (j *job) announceFar(notice string) {
	for rank, p := range j.peers {
		if p == nil {
			j.postFar(rank, noticeTag, &transport.Header{}, []byte(notice))
		}
	}
}
