//go:build !amd64

package index

// The only level here is isa.Portable, which calls none of these.

func gatherListed(_, _ *byte, _ *uint32, _, _, _, _ int, _ bool)  { panic("index: no assembly") }
func scatterListed(_, _ *byte, _ *uint32, _, _, _, _ int, _ bool) { panic("index: no assembly") }
func gatherMasked(_, _, _ *byte, _, _ int) int                    { panic("index: no assembly") }
func scatterMasked(_, _, _ *byte, _, _ int) int                   { panic("index: no assembly") }
func markEqual(_ *byte, _ *int, _, _ int)                         { panic("index: no assembly") }
func gatherRunsYMM(_, _ *byte, _, _ *int, _, _, _ int)            { panic("index: no assembly") }
func gatherRunsZMM(_, _ *byte, _, _ *int, _, _, _ int)            { panic("index: no assembly") }
func scatterRunsYMM(_, _ *byte, _, _ *int, _, _, _ int)           { panic("index: no assembly") }
func scatterRunsZMM(_, _ *byte, _, _ *int, _, _, _ int)           { panic("index: no assembly") }
func streamLines(_, _ *byte, _ int)                               { panic("index: no assembly") }
func fence()                                                      { panic("index: no assembly") }
