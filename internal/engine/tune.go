package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/tuning"
	"github.com/riffle-go/riffle/internal/world"
)

// Effort is how much a constructor times before it settles on a way to run.
type Effort uint8

// The efforts.
const (
	TuneNone Effort = iota
	TuneMethods
	TuneKernels
)

func (Effort) option() {}

// kernel is a set of departures from the kernels' own choices. Its values are part of the tuning file's format.
type kernel uint8

// otherStores streams what would be cached, and the reverse. The bits below it are a transposing kernel's Tiles.
const otherStores kernel = 4

// variant is what tuning chooses.
type variant struct {
	method Method
	kernel kernel
}

// Tune spends the settings' effort on finding the fastest variant for the plan, with arrays of its own.
// It is collective, though with no effort it does nothing. After an error the plan is closed.
func (p *Plan) Tune(verb world.Verb) error {
	s := p.settings
	if s.Effort == TuneNone {
		return nil
	}
	// With a lossy compression the method decides which numbers change.
	methods := Methods()
	if s.methodChosen || s.Compression.Lossy() {
		methods = []Method{s.Method}
	}
	adopt := func(c tuning.Choice) bool {
		i := slices.IndexFunc(methods, func(m Method) bool { return m.String() == c.Method })
		return i >= 0 && c.Kernel >= 0 && c.Kernel < 2*int(otherStores) && p.become(verb, variant{methods[i], kernel(c.Kernel)}) == nil
	}
	title := fmt.Sprintf("effort %d, %d methods", s.Effort, len(methods))
	if len(methods) > 1 {
		s.Method = Auto
	}
	_, err := s.Store.Choose(p.comm, verb, title, s.String()+p.describe(), adopt, func() (tuning.Choice, error) {
		best, err := p.search(verb, methods)
		return tuning.Choice{Method: best.method.String(), Kernel: int(best.kernel)}, cmp.Or(err, p.become(verb, best))
	})
	// The trials leave nothing behind.
	for _, o := range p.idle.Idle() {
		o.release()
	}
	p.idle, p.stats = mem.Pool[operation]{}, Stats{}
	if err != nil {
		return cmp.Or(p.Close(verb), err)
	}
	p.comm.Scratch().Trim()
	return nil
}

// TuneWithin is Tune for a plan that runs with [Exchange.Within], which has other paths and another footprint.
func (p *Plan) TuneWithin(verb world.Verb) error {
	p.within = true
	return p.Tune(verb)
}

// describe returns what the plan's speed depends on at this rank.
func (p *Plan) describe() string {
	var b strings.Builder
	fmt.Fprint(&b, p.lens, p.vias[0] != nil)
	for _, n := range p.neighbours {
		fmt.Fprint(&b, ";", n.rank, n.near)
		for _, s := range n.selections {
			if box, ok := s.(*Box); ok {
				fmt.Fprint(&b, " ", box.width, box.axes)
			} else if several, ok := s.(tiled); ok {
				fmt.Fprint(&b, " ", several.Len(), "x", several.itemWidth())
			} else if s != nil {
				fmt.Fprint(&b, " ", s.Len())
			}
		}
	}
	return b.String()
}

// become readies the plan for a variant. It is collective, and fails on all ranks if they cannot run the method.
func (p *Plan) become(verb world.Verb, v variant) error {
	p.release()
	p.settings.Method, p.kernel = v.method, v.kernel
	p.sort(recipes[p.settings.Method].scheduled)
	err := p.prepare(verb)
	p.fitBoxes()
	return err
}

// search times every method, and then those that came close again. The first is kept unless another clearly beats it.
func (p *Plan) search(verb world.Verb, methods []Method) (variant, error) {
	t, err := p.newTrial(verb)
	if err != nil {
		return variant{method: methods[0]}, err
	}
	defer t.close()
	field := make([]variant, len(methods))
	for i, m := range methods {
		field[i].method = m
	}
	best, err := t.race(field)
	if err != nil || p.settings.Effort < TuneKernels {
		return best, err
	}
	field = []variant{best}
	for k := kernel(1); k < 2*otherStores; k++ {
		field = append(field, variant{best.method, k})
	}
	return t.race(field)
}

func (t *trial) race(field []variant) (variant, error) {
	i, err := Race(len(field), func(i int) (time.Duration, error) {
		if t.plan.become(t.verb, field[i]) != nil {
			return Unable, t.plan.comm.Err()
		}
		return t.time()
	})
	return field[i], err
}
