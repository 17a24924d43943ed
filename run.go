package riffle

import (
	"cmp"
	"context"
	"fmt"

	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/world"
)

// Run calls fn on each of ranks goroutines, from 1 to 65536, and returns when all have returned. The error
// is the first failure of any rank, or the cause of ctx's end. Run never uses MPI, and several may be under way at once.
//
// With the environment variable RIFFLE_TRACE, each world writes a trace to a file of its own.
func Run(ctx context.Context, ranks int, fn func(c *Comm) error) error {
	p, err := world.NewProcess(ctx)
	if err != nil {
		return err
	}
	defer p.Cancel(nil)
	w, err := newWatch(nil)
	if err != nil {
		return err
	}
	return runGoroutines(p, ranks, w, fn)
}

func runGoroutines(p *world.Process, ranks int, w *watch, fn func(c *Comm) error) error {
	if ranks < 1 || ranks > inproc.MaxRanks {
		return fmt.Errorf("the number of ranks is %d, want 1 to %d", ranks, inproc.MaxRanks)
	}
	err := p.ServeAll(inproc.New(ranks, inproc.Topology{}), func(c *world.Comm) error { return w.serve(c, fn) })
	return cmp.Or(err, w.trace.Finish())
}
