package grid

import (
	"cmp"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

// Scatter fills each rank's local slice, in layout l, from the whole array in row-major order on root.
// Only root's global is read; the others may pass nil. It is collective.
func Scatter[T any](l *Layout, local, global []T, root int, options ...riffle.Option) error {
	return moveWhole(l, engine.Exchange{Verb: world.GridScatter, Stride: 1}, local, global, root, options)
}

// Gather is the inverse of [Scatter]: it fills root's global from every rank's local. It is collective.
func Gather[T any](l *Layout, global, local []T, root int, options ...riffle.Option) error {
	return moveWhole(l, engine.Exchange{Verb: world.GridGather, Stride: 1, Reverse: true}, global, local, root, options)
}

func moveWhole[T any](l *Layout, x engine.Exchange, dst, src []T, root int, options []riffle.Option) error {
	defer engine.OneShot(l.comm, x.Verb, options).End()
	settings, err := engine.Settle(options, &struct{}{})
	if root < 0 || root >= l.comm.Size() {
		err = fmt.Errorf("root is %d, want 0 to %d", root, l.comm.Size()-1)
	}
	whole := newLayout(l.comm, l.shape, ascending(len(l.shape)), noGhosts(len(l.shape)), oneRank{root, l.shape})
	if err := agree[T](x.Verb, l, whole, settings, fmt.Sprintf("the layout from call %d, root %d", l.id, root), err); err != nil {
		return err
	}
	p, err := planMove[T](x.Verb, l, whole, settings)
	if err != nil {
		return err
	}
	return cmp.Or(engine.Do(p, x, [][]T{dst}, [][]T{src}), p.Close(x.Verb))
}

// oneRank is the partition in which one rank holds everything.
type oneRank struct {
	rank  int
	shape []int
}

func (o oneRank) box(rank int) Box {
	b := newBox(len(o.shape))
	if rank == o.rank {
		b.Size = o.shape
	}
	return b
}

func (o oneRank) meeting(b Box) []int {
	if b.Len() == 0 {
		return nil
	}
	return []int{o.rank}
}

func (oneRank) isGrid() bool { return true }
