package engine

import (
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// Span is a public call under way. Whatever runs within it takes its name, in errors and in statistics. Its zero value does nothing.
type Span struct {
	stats.Span
	scope world.Scope
}

// SetUp begins the span in which a pattern plans. The plans made in it share one account.
func SetUp(c *world.Comm, verb world.Verb, options []Option) Span {
	return Span{stats.Begin(c, verb, labelOf(options), stats.SetUp), c.Within(verb, 0)}
}

// OneShot begins the span of a call that has no plan of the caller's.
func OneShot(c *world.Comm, verb world.Verb, options []Option) Span {
	return Span{stats.Begin(c, verb, labelOf(options), stats.Compute), c.Within(verb, 0)}
}

// End ends the span.
func (s Span) End() {
	s.scope.End()
	s.Span.End()
}
