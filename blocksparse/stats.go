package blocksparse

import (
	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

// measured begins the span of a call on m, before the ranks have agreed that m is a matrix.
func measured(verb world.Verb, m *Matrix, options []riffle.Option) engine.Span {
	if m == nil {
		return engine.Span{}
	}
	return engine.OneShot(m.comm, verb, options)
}
