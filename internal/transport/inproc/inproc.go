// Package inproc is the transport between goroutines of one process.
package inproc

import (
	"runtime"
	"sync"
	"time"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/shm"
)

// MaxRanks is the most ranks in a world. Each has a mailbox of about 72 KiB.
const MaxRanks = 1 << 16

// Topology makes goroutines stand in for a cluster, so that every path can run in one process.
// In its zero value every rank reaches all memory.
type Topology struct {
	RanksPerNode  int  // 0 puts all ranks on one node
	PrivateSlices bool // only memory from Alloc is shared, as between processes
}

type world struct {
	Topology
	ranks   []*endpoint
	crowded bool
	// settled is done once a failure has woken every rank and every visit has ended.
	settled  sync.Once
	meetings sync.Map // by id
}

type endpoint struct {
	shm.Port
	world *world
	rank  int
	alarm chan struct{}
	timer *time.Timer

	blocks      [][]byte // from Alloc; kept only with PrivateSlices
	table       table
	connections mem.Pool[connection]
}

// New returns the ends of a new world of size ranks.
func New(size int, topology Topology) []transport.Transport {
	if topology.RanksPerNode == 0 {
		topology.RanksPerNode = size
	}
	w := &world{Topology: topology, crowded: size > min(runtime.GOMAXPROCS(0), runtime.NumCPU())}
	board := new(shm.Board)
	ends := make([]transport.Transport, size)
	for rank := range ends {
		e := &endpoint{world: w, rank: rank, alarm: make(chan struct{}, 1), timer: time.NewTimer(0)}
		e.Own = &mem.Slice[shm.Mailbox](mem.Aligned(mem.Sizeof[shm.Mailbox]()))[0]
		e.Board = board
		w.ranks = append(w.ranks, e)
		ends[rank] = e
	}
	return ends
}

func (e *endpoint) Rank() int         { return e.rank }
func (e *endpoint) Size() int         { return len(e.world.ranks) }
func (e *endpoint) Name() string      { return "goroutines" }
func (e *endpoint) Crowded() bool     { return e.world.crowded }
func (e *endpoint) NoteLimit(int) int { return transport.MaxBody }
func (e *endpoint) Unsent() int       { return 0 }
func (e *endpoint) Streaming() bool   { return false }
func (e *endpoint) Yield()            { runtime.Gosched() }

func (e *endpoint) Post(to int, h *transport.Header, body []byte) bool {
	peer := e.world.ranks[to]
	if !peer.Own.Post(e.rank, h, body) {
		return false
	}
	peer.Wake()
	return true
}

func (e *endpoint) Park(_, limit time.Duration, _ bool) {
	if e.Doze() {
		e.timer.Reset(limit)
		select {
		case <-e.alarm:
		case <-e.timer.C:
		}
		e.timer.Stop()
	}
	e.Own.Asleep.Store(0)
}

func (e *endpoint) Nudge(rank int) {
	peer := e.world.ranks[rank]
	peer.Own.Nudge()
	peer.Wake()
}

func (e *endpoint) Wake() {
	if e.Own.Rouse() {
		select {
		case e.alarm <- struct{}{}:
		default:
		}
	}
}

func (e *endpoint) Fail(notice string) {
	e.Leave()
	if !e.Announce(notice) {
		for e.Notice() == "" {
			e.Yield()
		}
	}
	e.world.settled.Do(func() {
		for _, peer := range e.world.ranks {
			peer.Wake()
			for peer.Own.Visiting() {
				e.Yield()
			}
		}
	})
}
