package blocksparse

import (
	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// measured begins the span of a call on m, before the ranks have agreed that m is a matrix.
func measured(verb world.Verb, m *Matrix, options []riffle.Option) stats.Span {
	if m == nil {
		return stats.Span{}
	}
	return engine.OneShot(m.comm, verb, options)
}
