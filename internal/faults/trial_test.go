//go:build linux

package faults

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/internal/transport"
	"github.com/riffle-go/riffle/internal/transport/inproc"
	"github.com/riffle-go/riffle/internal/world"
)

// A trial is one fault in one call. It takes a world of its own.
type trial struct {
	call   call
	fault  *fault // nil for none
	method riffle.Method
}

func (t trial) String() string {
	return fmt.Sprintf("%s %s, %s, %v", t.call.name, t.call.form, t.fault.name, t.method)
}

// An outcome is how a trial ended on one rank.
type outcome struct {
	*scene
	final error // of the rank's function
	took  time.Duration
}

// serve runs the trial's rank at one end of a transport.
func (t trial) serve(p *world.Process, end transport.Transport, dir string) outcome {
	o, done := outcome{scene: &scene{trial: t, dir: dir, cancel: func() { p.Cancel(context.Canceled) }}}, make(chan struct{})
	go p.Serve(end, func(c *world.Comm) error {
		o.Comm = (*riffle.Comm)(c)
		return o.play()
	}, func(err error) {
		o.final, o.took = err, time.Since(o.began)
		close(done)
	})
	<-done
	return o
}

func (t trial) onGoroutines(topology Topology, dir string) []outcome {
	p := Must(world.NewProcess(context.Background()))
	defer p.Cancel(nil)
	outcomes := make([]outcome, ranks)
	var running sync.WaitGroup
	for rank, end := range inproc.New(ranks, topology.Topology) {
		running.Go(func() { outcomes[rank] = t.serve(p, end, dir) })
	}
	running.Wait()
	return outcomes
}

// trials returns every fault that each call can meet. It learns which those are by making the call with none, which must succeed.
func trials(dir string) (all []trial, err error) {
	for _, c := range calls {
		o := trial{call: c}.onGoroutines(Topologies[0], dir)[culprit]
		if o.err != nil || o.final != nil {
			return nil, fmt.Errorf("%s %s fails without a fault: %w", c.name, c.form, errors.Join(o.err, o.final))
		}
		for _, f := range o.open {
			all = append(all, trial{call: c, fault: f})
		}
	}
	return all, nil
}

// cover returns trials that have every call, and every fault, between them.
func cover(all []trial) (some []trial) {
	uses := map[*fault]int{}
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].call.name == all[0].call.name && all[n].call.form == all[0].call.form {
			n++
		}
		rarest := slices.MinFunc(all[:n], func(a, b trial) int { return uses[a.fault] - uses[b.fault] })
		for _, t := range all[:n] {
			if uses[t.fault] == 0 || t.fault == rarest.fault {
				uses[t.fault]++
				some = append(some, t)
			}
		}
		all = all[n:]
	}
	return some
}

// A busy machine may cause these.
var (
	errLate    = errors.New("the error came late")
	errUnheard = errors.New("no third rank told in time which is the culprit")
)

// judge returns what is wrong with an outcome. Ranks in one process share a context, so cancelling that has no culprit.
func (o outcome) judge(limit time.Duration, oneProcess bool) error {
	err, f := o.err, o.fault
	if err == nil {
		err, o.failedIn = o.final, ""
	}
	e, ok := errors.AsType[*riffle.Error](err)
	if !ok {
		return fmt.Errorf("the outcome is %v, want a riffle.Error", err) //nolint:errorlint // it may be nil
	}
	text, name := err.Error(), o.call.name
	has := func(part string) bool { return strings.Contains(text, part) }
	switch f {
	case ownError, panicked, exited, cancelled:
		name = o.failedIn // the culprit was in no call
	case closedInFlight:
		name = ".Close"
	}
	kinds := slices.DeleteFunc([]error{riffle.ErrInvalid, riffle.ErrMismatch, riffle.ErrDeadlock, riffle.ErrPanic},
		func(kind error) bool { return !errors.Is(err, kind) })
	// A call that differs may be the culprit's or the others'.
	disputed := !o.usable && (errors.Is(err, riffle.ErrMismatch) && f != earlyReturn || errors.Is(err, riffle.ErrDeadlock))
	var wrong string
	switch {
	case !slices.ContainsFunc(f.is, func(kind error) bool { return errors.Is(err, kind) }) || len(kinds) > 1:
		wrong = fmt.Sprintf("is %v, want one of %v", kinds, f.is)
	case f.says != nil && !slices.ContainsFunc(f.says, has):
		wrong = fmt.Sprintf("says none of %q", f.says)
	case !has(name) || !disputed && e.Call != "" && !strings.HasSuffix(e.Call, name):
		wrong = "does not name " + name
	case (f != cancelled || !oneProcess) && (!has(fmt.Sprint("rank ", culprit)) || !disputed && e.Rank != culprit):
		wrong = "does not name the culprit"
	case o.usable == (o.final != nil):
		wrong = fmt.Sprintf("neither ends the world nor leaves it usable, and %v follows", o.final)
	case disputed && f != crossed && e.Rank != culprit: // with crossed calls the third rank may never get as far
		return fmt.Errorf("%w: %.400q", errUnheard, text)
	case o.took > limit:
		return fmt.Errorf("%w: after %v", errLate, o.took)
	default:
		return nil
	}
	return fmt.Errorf("%.400q %s", text, wrong)
}
