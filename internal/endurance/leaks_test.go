package endurance

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/transport/mpi"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/route"
)

func TestMain(m *testing.M) {
	launcher, launched := mpi.Launched()
	if !launched {
		m.Run()
		return
	}
	end := Must(launcher.Join())
	count := &counter{Transport: end}
	Must(world.NewProcess(context.Background())).Serve(count, func(c *world.Comm) error { return churn(c, &count.tally, allPlans) }, func(err error) {
		if err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		end.Exit(0)
	})
}

const allPlans = 5000

func TestPlansLeaveNothing(t *testing.T) {
	plans := allPlans
	if testing.Short() {
		plans /= 10
	}
	for _, topology := range []Topology{Topologies[0], Topologies[len(Topologies)-1]} {
		ends := inproc.New(3, topology.Topology)
		for rank, end := range ends {
			ends[rank] = &counter{Transport: end}
		}
		p := Must(world.NewProcess(t.Context()))
		if err := p.ServeAll(ends, func(c *world.Comm) error { return churn(c, &ends[c.Rank()].(*counter).tally, plans) }); err != nil {
			t.Errorf("%v: %v", topology, err)
		}
		p.Cancel(nil)
	}
}

func TestPlansLeaveNothingUnderMPI(t *testing.T) { UnderMPI(t, 2, "") }

// churn makes, runs and closes plans of every pattern by every method, and on ever new communicators.
// What the ranks hold after the first fifth must last them to the end.
func churn(c *world.Comm, taken *tally, plans int) error {
	const plansPerComm = 9
	methods, comm := riffle.Methods(), (*riffle.Comm)(c)
	var early usage
	for i := range plans {
		if i == plans/5 {
			early = measure(c, taken)
		}
		if i%plansPerComm == 0 {
			comm = Must((*riffle.Comm)(c).Split(0, c.Rank()*(i%2*2-1)))
		}
		j := job{Comm: comm, edge: 16, rounds: 1, shared: i%3 == 0, options: []riffle.Option{methods[i%len(methods)]}}
		Check(j.run(i % (len(patterns) - 1))) // the collectives have no plan
	}
	// MPICH has about 2000 communicators. No Split comes between these plans.
	comms := make([]*riffle.Comm, plans/100)
	if huge {
		comms = make([]*riffle.Comm, plans/2)
	}
	for i := range comms {
		comms[i] = Must((*riffle.Comm)(c).Split(0, 0))
	}
	for _, comm := range comms {
		Check(Must(route.New(comm, nil, riffle.Collective)).Close())
	}
	return measure(c, taken).within(early)
}

// usage is what a process and a rank hold.
type usage struct {
	goroutines, heap, resident int
	tally
}

func measure(c *world.Comm, taken *tally) (u usage) {
	Check(c.Barrier())
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	u = usage{goroutines: runtime.NumGoroutine(), heap: int(stats.HeapAlloc), tally: *taken}
	// What MPI itself holds shows only here.
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil && c.TransportName() != "goroutines" {
		Must(fmt.Sscan(string(statm), new(int), &u.resident))
		u.resident *= os.Getpagesize()
	}
	Check(c.Barrier())
	return u
}

func (u usage) within(early usage) error {
	if u.goroutines > early.goroutines || u.heap > early.heap+256<<10 || u.resident > early.resident+4<<20 ||
		u.shared > early.shared+64<<10 || u.mostGroups > 2 || u.mostWindows > 2 || u.requests != 0 {
		return fmt.Errorf("the rank held %+v, and then %+v", early, u)
	}
	return nil
}

// tally counts what a rank has taken from its transport and not given back.
type tally struct {
	shared, requests        int
	groups, windows         int
	mostGroups, mostWindows int
}

type counter struct {
	transport.Transport
	tally
}

func (c *counter) Alloc(n int) ([]byte, error) {
	c.shared += n
	return c.Transport.Alloc(n)
}

func (c *counter) Free(block []byte) {
	c.shared -= len(block)
	c.Transport.Free(block)
}

func (c *counter) Retire(block []byte) bool {
	collected := c.Transport.Retire(block)
	if collected {
		c.shared -= len(block)
	}
	return collected
}

func (c *counter) Listen(from int, buffer []byte) (int, transport.Persistent) {
	tag, p := c.Transport.Listen(from, buffer)
	return tag, c.request(p)
}

func (c *counter) Connect(to, tag int, data []byte) transport.Persistent {
	return c.request(c.Transport.Connect(to, tag, data))
}

func (c *counter) Group(id uint64, members []int) (transport.Group, error) {
	c.groups++
	c.mostGroups = max(c.mostGroups, c.groups)
	g, err := c.Transport.Group(id, members)
	return &countedGroup{Group: g, tally: &c.tally}, err
}

type countedGroup struct {
	transport.Group
	*tally
	window int
}

func (g *countedGroup) AllToAll(send, receive transport.Blocks, plain bool) transport.Persistent {
	return g.request(g.Group.AllToAll(send, receive, plain))
}

func (g *countedGroup) Window() (transport.Window, error) {
	g.window, g.windows = 1, g.windows+1
	g.mostWindows = max(g.mostWindows, g.windows)
	return g.Group.Window()
}

func (g *countedGroup) Free() {
	g.groups, g.windows = g.groups-1, g.windows-g.window
	g.Group.Free()
}

type countedRequest struct {
	transport.Persistent
	*tally
}

func (t *tally) request(p transport.Persistent) transport.Persistent {
	t.requests++
	return countedRequest{p, t}
}

func (r countedRequest) Close() {
	r.requests--
	r.Persistent.Close()
}
