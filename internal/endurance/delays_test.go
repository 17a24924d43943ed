package endurance

import (
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/world"
)

var huge = os.Getenv("RIFFLE_TEST_HUGE") != ""

// Each seed picks the ranks, the topology, the sizes and the options, and every rank's delays.
func TestSeededDelays(t *testing.T) {
	seeds := uint64(2 * len(riffle.Methods()))
	if huge {
		seeds *= 20
	}
	largest := 90
	if testing.Short() {
		largest = 60
	}
	for seed := range seeds {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			topology, ranks := Topologies[seed/2%uint64(len(Topologies))], 2+int(seed/3%4)
			ends := inproc.New(ranks, topology.Topology)
			for rank, end := range ends {
				ends[rank] = jittery{end, jitter{rand.New(rand.NewPCG(seed, uint64(rank)))}}
			}
			p := Must(world.NewProcess(t.Context()))
			defer p.Cancel(nil)
			if err := p.ServeAll(ends, func(c *world.Comm) error { return stress((*riffle.Comm)(c), seed, largest) }); err != nil {
				t.Errorf("seed %d, %d ranks, %v: %v", seed, ranks, topology, err)
			}
		})
	}
}

func stress(c *riffle.Comm, seed uint64, largest int) error {
	random, methods := rand.New(rand.NewPCG(seed, seed)), riffle.Methods()
	for pattern := range patterns {
		j := job{Comm: c, edge: 8 + random.IntN(largest), rounds: 3, shared: random.IntN(2) == 0, options: Options(random)}
		// Auto has half of the seeds, and the other methods the rest in turn.
		j.options[0] = methods[seed%2*(seed/2%uint64(len(methods)))]
		if err := j.run(pattern); err != nil {
			return err
		}
	}
	return nil
}

// jitter delays one rank. It shares nothing with another, so it orders nothing in the race detector's eyes.
type jitter struct{ *rand.Rand }

func (j jitter) pause() {
	switch draw := j.IntN(1 << 12); {
	case draw < 1<<4:
		time.Sleep(time.Duration(j.IntN(300)) * time.Microsecond)
	case draw < 1<<10:
		runtime.Gosched()
	}
}

// around pauses now, and returns what pauses again.
func (j jitter) around() func() {
	j.pause()
	return j.pause
}

// jittery pauses before and after every call by which a rank learns of others or tells them something.
type jittery struct {
	transport.Transport
	jitter
}

func (j jittery) Poll() *transport.Note { defer j.around()(); return j.Transport.Poll() }
func (j jittery) Enter() bool           { defer j.around()(); return j.Transport.Enter() }
func (j jittery) Leave()                { defer j.around()(); j.Transport.Leave() }
func (j jittery) Nudge(rank int)        { defer j.around()(); j.Transport.Nudge(rank) }
func (j jittery) Reserve(n int64) int64 { defer j.around()(); return j.Transport.Reserve(n) }

func (j jittery) Post(to int, h *transport.Header, body []byte) bool {
	defer j.around()()
	return j.Transport.Post(to, h, body)
}

func (j jittery) Reach(rank int, at transport.Address, n int) []byte {
	j.pause()
	return j.Transport.Reach(rank, at, n)
}

func (j jittery) Send(to int, data []byte) (int, transport.Transfer) {
	tag, t := j.Transport.Send(to, data)
	return tag, jitteryTransfer{t, j.jitter}
}

func (j jittery) Receive(from, tag int, data []byte) transport.Transfer {
	defer j.around()()
	return jitteryTransfer{j.Transport.Receive(from, tag, data), j.jitter}
}

func (j jittery) Listen(from int, buffer []byte) (int, transport.Persistent) {
	tag, p := j.Transport.Listen(from, buffer)
	return tag, jitteryPersistent{p, j.jitter}
}

func (j jittery) Connect(to, tag int, data []byte) transport.Persistent {
	return jitteryPersistent{j.Transport.Connect(to, tag, data), j.jitter}
}

func (j jittery) Group(id uint64, members []int) (transport.Group, error) {
	defer j.around()()
	g, err := j.Transport.Group(id, members)
	return jitteryGroup{g, j.jitter}, err
}

type jitteryTransfer struct {
	transport.Transfer
	jitter
}

func (j jitteryTransfer) Done() bool { defer j.around()(); return j.Transfer.Done() }

type jitteryPersistent struct {
	transport.Persistent
	jitter
}

func (j jitteryPersistent) Start() transport.Transfer {
	defer j.around()()
	return jitteryTransfer{j.Persistent.Start(), j.jitter}
}

type jitteryGroup struct {
	transport.Group
	jitter
}

func (j jitteryGroup) AllToAll(send, receive transport.Blocks, plain bool) transport.Persistent {
	return jitteryPersistent{j.Group.AllToAll(send, receive, plain), j.jitter}
}

func (j jitteryGroup) Window() (transport.Window, error) {
	w, err := j.Group.Window()
	return jitteryWindow{w, j.jitter}, err
}

type jitteryWindow struct {
	transport.Window
	jitter
}

func (j jitteryWindow) Get(into []byte, member int, at transport.Address) transport.Transfer {
	defer j.around()()
	return j.Window.Get(into, member, at)
}

func (j jitteryWindow) Put(member int, at transport.Address, data []byte) {
	defer j.around()()
	j.Window.Put(member, at, data)
}

func (j jitteryWindow) Signal(member int, at transport.Address, value uint64) {
	defer j.around()()
	j.Window.Signal(member, at, value)
}
