package scale

import (
	"cmp"
	"math"
	"os"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/kernel/race"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/world"
)

// counter counts what a rank sends, beneath anything that riffle could leave out of its own statistics.
type counter struct {
	transport.Transport
	messages, bytes int
}

func (c *counter) Post(to int, h *transport.Header, body []byte) bool {
	posted := c.Transport.Post(to, h, body)
	if posted && !world.IsProbe(h) {
		c.messages++
		c.bytes += len(body)
	}
	return posted
}

func (c *counter) Send(to int, data []byte) (int, transport.Transfer) {
	c.bytes += len(data)
	return c.Transport.Send(to, data)
}

// cost is what one phase takes: the most that any rank sends, and the heap's growth for each rank.
type cost struct {
	messages, bytes, memory int
	time                    time.Duration
}

// A meter stops all ranks between phases, without a message, and reads their counters.
type meter struct {
	counters []counter
	arrivals atomic.Int64
	gates    [3]chan struct{}
	costs    []cost
	heap     int
	start    time.Time
}

func (m *meter) pass(c *world.Comm, gate int) {
	if m.arrivals.Add(1) == int64((gate+1)*len(m.counters)) {
		m.read()
		close(m.gates[gate])
	}
	select {
	case <-m.gates[gate]:
	case <-c.Context().Done():
	}
}

func (m *meter) read() {
	c := cost{time: time.Since(m.start)}
	runtime.GC()
	runtime.GC() // the second empties every sync.Pool
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	c.memory, m.heap = (int(stats.HeapAlloc)-m.heap)/len(m.counters), int(stats.HeapAlloc)
	for i := range m.counters {
		n := &m.counters[i]
		c.messages, c.bytes = max(c.messages, n.messages), max(c.bytes, n.bytes)
		n.messages, n.bytes = 0, 0
	}
	m.costs, m.start = append(m.costs, c), time.Now()
}

// measure plans a pattern on side^3 ranks, each a node of its own, and calls it once.
func measure(t *testing.T, p pattern, side int) (planning, call cost) {
	t.Helper()
	ends := inproc.New(side*side*side, inproc.Topology{RanksPerNode: 1})
	m := meter{counters: make([]counter, len(ends))}
	for i := range ends {
		m.counters[i].Transport, ends[i] = ends[i], &m.counters[i]
	}
	for i := range m.gates {
		m.gates[i] = make(chan struct{})
	}
	process, err := world.NewProcess(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer process.Cancel(nil)
	err = process.ServeAll(ends, func(c *world.Comm) error {
		problem := p.make((*riffle.Comm)(c), side)
		m.pass(c, 0)
		problem.plan()
		m.pass(c, 1)
		err := problem.call()
		m.pass(c, 2)
		runtime.KeepAlive(problem)
		return cmp.Or(err, problem.check())
	})
	if err != nil {
		t.Fatal(err)
	}
	planning, call = m.costs[1], m.costs[2]
	t.Logf("%5d ranks: planning sends %3d messages of %5d bytes, keeps %2d KiB and takes %.2f s; a call sends %d of %d, keeps %d KiB and takes %.2f s",
		len(ends), planning.messages, planning.bytes, planning.memory>>10, planning.time.Seconds(),
		call.messages, call.bytes, call.memory>>10, call.time.Seconds())
	return planning, call
}

func TestCostFollowsNeighbours(t *testing.T) {
	sides := []int{8, 16}
	switch {
	case race.Enabled:
		t.Skip("the race detector changes what is allocated")
	case testing.Short():
		t.Skip("it takes seconds")
	case os.Getenv("RIFFLE_TEST_HUGE") != "":
		sides = append(sides, 32)
	}
	for _, p := range patterns {
		t.Run(p.name, func(t *testing.T) {
			fewPlanning, fewCall := measure(t, p, sides[0])
			for _, side := range sides[1:] {
				planning, call := measure(t, p, side)
				// The margin is for the busiest rank, whose share of hashed ids grows a little. Even the cube root of P exceeds it.
				logGrowth := 1.2 * math.Log(float64(side)) / math.Log(float64(sides[0]))
				for _, g := range []struct {
					what      string
					few, many int
					allowed   float64
				}{
					{"messages in planning", fewPlanning.messages, planning.messages, logGrowth},
					{"bytes sent in planning", fewPlanning.bytes, planning.bytes, logGrowth},
					{"bytes kept", fewPlanning.memory + fewCall.memory, planning.memory + call.memory, logGrowth},
					{"messages in a call", fewCall.messages, call.messages, 1},
					{"bytes sent in a call", fewCall.bytes, call.bytes, 1},
				} {
					if g.few <= 0 || float64(g.many) > g.allowed*float64(g.few) {
						t.Errorf("%s: %d on %d^3 ranks and %d on %d^3, want a growth of %.2f at most", g.what, g.few, sides[0], g.many, side, g.allowed)
					}
				}
			}
		})
	}
}
