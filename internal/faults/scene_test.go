//go:build linux

package faults

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

const (
	ranks   = 3
	culprit = 1
	// spareLen is the elements in a scene's freed and busy memory, which is more than any call takes.
	spareLen = 1 << 13
)

// A call is a public collective call. prepare makes what it needs, alike on all ranks, and returns the call itself.
// That gets its arguments from the scene, which spoils them on the culprit.
type call struct {
	name, form string
	prepare    func(s *scene) func() error
}

// A scene is one rank's part in a trial.
type scene struct {
	*riffle.Comm
	trial
	dir    string
	cancel func()

	open        []*fault // those that the call has given a chance
	freed, busy []byte
	kept        map[string]any

	began    time.Time
	failedIn string // the call that gave this rank its error
	err      error
	usable   bool // the Comm outlived the error
}

// is reports whether this rank commits a fault now.
func (s *scene) is(f *fault) bool {
	if !slices.Contains(s.open, f) {
		s.open = append(s.open, f)
	}
	return s.fault == f && s.Rank() == culprit
}

// unless returns the usual value, or on a fault the other.
func unless[T any](s *scene, f *fault, usual, other T) T {
	if s.is(f) {
		return other
	}
	return usual
}

// keep makes something once, for a call's two types to share.
func keep[T any](s *scene, name string, build func() T) T {
	if s.kept[name] == nil {
		s.kept[name] = build()
	}
	return s.kept[name].(T)
}

// either prepares a call for two element types.
func either(usual, other func(*scene) func() error) func(*scene) func() error {
	return func(s *scene) func() error {
		a, b := usual(s), other(s)
		return func() error { return unless(s, otherType, a, b)() }
	}
}

// plain is for a call that needs no preparing.
func plain(f func(*scene) error) func(*scene) func() error {
	return func(s *scene) func() error { return func() error { return f(s) } }
}

func second[T any](_ T, err error) error { return err }

func (s *scene) size(n int) int { return unless(s, otherShape, n, n+1) }
func (s *scene) stride() int    { return unless(s, otherStride, 1, 2) }
func (s *scene) op() riffle.Op  { return unless(s, otherOp, riffle.Sum, riffle.Max) }
func (s *scene) root() int      { return unless(s, badValue, unless(s, otherRoot, culprit, 0), ranks) }

func (s *scene) option() riffle.Option {
	return unless(s, otherMethod, s.method, (s.method+1)%riffle.Method(len(riffle.Methods())))
}

func (s *scene) path(name string) string { return filepath.Join(s.dir, name) }
func (s *scene) output() string          { return s.path(unless(s, otherPath, "out", "elsewhere")) }

// held returns n elements, of which a call may not use those that are freed or busy.
func held[T any](s *scene, n int, freed, busy *fault) []T {
	switch {
	case s.is(freed):
		return mem.Slice[T](s.freed)[1:][:n:n]
	case s.is(busy):
		return mem.Slice[T](s.busy)[1:][:n:n]
	}
	return make([]T, n)
}

// written and read are for calls that take any length, and destination and source for those that need n.
func written[T any](s *scene, n int) []T { return held[T](s, n, freedDestination, busyDestination) }
func read[T any](s *scene, n int) []T    { return held[T](s, n, freedSource, busySource) }

func destination[T any](s *scene, n int) []T {
	return written[T](s, unless(s, shortDestination, n, n-1))
}
func source[T any](s *scene, n int) []T { return read[T](s, unless(s, shortSource, n, n-1)) }

// list returns a planning call's list, or else as much freed memory.
func list[T any](s *scene, values []T) []T {
	if s.is(freedList) {
		return mem.Slice[T](s.freed)[:len(values)]
	}
	return values
}

func pair[D, S any](s *scene, dstLen, srcLen int) ([]D, []S) {
	if s.is(overlap) {
		both := mem.Bytes(make([]complex128, max(dstLen, srcLen)+1))
		return mem.Slice[D](both)[1:][:dstLen], mem.Slice[S](both)[:srcLen]
	}
	return destination[D](s, dstLen), source[S](s, srcLen)
}

// pairs is pair for a call on several fields.
func pairs[D, S any](s *scene, dstLen, srcLen int) ([][]D, [][]S) {
	dst, src := pair[D, S](s, dstLen, srcLen)
	if s.is(otherFields) {
		return [][]D{dst, make([]D, dstLen)}, [][]S{src, src}
	}
	return [][]D{dst}, [][]S{src}
}

// fields is for a call that reads and writes the same fields.
func fields[T any](s *scene, n int) [][]T {
	field := destination[T](s, n)
	switch {
	case s.is(overlap):
		return [][]T{field, field}
	case s.is(otherFields):
		return [][]T{field, make([]T, n)}
	}
	return [][]T{field}
}

// twins makes something twice. Its result picks the one that a call uses.
func twins[P any](s *scene, build func() (P, error)) func() P {
	usual, other := Must(build()), Must(build())
	return func() P { return unless(s, otherPlan, usual, other) }
}

// plans is twins for what can be closed.
func plans[P io.Closer](s *scene, build func() (P, error)) func() P {
	pick := twins(s, build)
	return func() P {
		p := pick()
		if s.is(closedPlan) {
			Check(p.Close())
		}
		return p
	}
}

// finish returns what takes the results of a Start on a plan.
func (s *scene) finish(plan io.Closer) func(riffle.Request, error) error {
	return func(r riffle.Request, err error) error {
		switch {
		case err != nil:
			return err
		case s.is(closedInFlight):
			return plan.Close()
		case s.is(noWait):
			return nil
		case s.is(twoWaits):
			return cmp.Or(r.Wait(), r.Wait())
		}
		return r.Wait()
	}
}

// do makes a call, unless an earlier one has failed.
func (s *scene) do(name string, f func() error) {
	if s.err == nil {
		s.failedIn, s.err = name, f()
	}
}

// play is the rank's function: the call, and two more that must fail if it did not.
func (s *scene) play() error {
	const barrier = "riffle.Barrier"
	s.kept = map[string]any{}
	subject, side := s.call.prepare(s), Must(s.Split(0, 0))
	next, nextName := s.Barrier, barrier
	if s.call.name == barrier {
		next, nextName = func() error { return second(s.Split(0, 0)) }, "riffle.Split"
	}
	wait := s.setAside()
	// Once the culprit is past this, the others are past their planning, though they may fail in the barrier itself.
	s.do(barrier, s.Barrier)
	s.began = time.Now()

	switch {
	case s.is(earlyReturn):
		return nil
	case s.is(ownError):
		return fmt.Errorf("diverged: %w", syscall.EDOM)
	case s.is(panicked):
		s.kept = nil
		keep(s, "", s.Rank)
	case s.is(exited):
		runtime.Goexit()
	case s.is(cancelled):
		s.cancel()
		s.do(s.call.name, subject)
	case s.is(skipped):
		s.do(nextName, next)
	case s.is(swapped):
		s.do(nextName, next)
		s.do(s.call.name, subject)
	case s.is(crossed):
		s.do(barrier, side.Barrier)
		s.do(s.call.name, subject)
	default:
		s.do(s.call.name, subject)
		if s.fault == crossed {
			s.do(barrier, side.Barrier)
		}
		s.do(nextName, next)
	}
	s.do("route.Forward", wait)
	s.do(barrier, s.Barrier)
	if s.err != nil && s.Context().Err() == nil {
		// The ranks have agreed on the error, and nobody may end the world before all know it.
		s.usable = s.Barrier() == nil && wait() == nil
		return nil
	}
	return s.err
}

// setAside gets the freed or busy memory that the fault needs, and returns what waits for the latter.
func (s *scene) setAside() (wait func() error) {
	switch s.fault {
	case freedDestination, freedSource, freedList:
		s.freed = mem.Bytes(Must(riffle.Alloc[float64](s.Comm, spareLen)))
		Check(riffle.Free(s.Comm, s.freed))
	case busyDestination, busySource:
		busy := Must(riffle.Alloc[float64](s.Comm, spareLen))
		r := Must(route.New(s.Comm, []int{s.Rank()}))
		s.busy = mem.Bytes(busy)
		return Must(route.StartForward(r, busy, make([]float64, spareLen), spareLen)).Wait
	}
	return func() error { return nil }
}
