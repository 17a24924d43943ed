//go:build !amd64

package transpose

import "github.com/riffle-go/riffle/internal/kernel/isa"

// vectorBytes is 0, so no plan calls the functions below.
func vectorBytes(isa.Level) int { return 0 }

func (*move) blocks(int, int, bool)           { panic("transpose: no assembly") }
func (*move) vectorRows(int, bool, bool, int) { panic("transpose: no assembly") }
func fence()                                  { panic("transpose: no assembly") }

func (*Plan) vectorRuns(_, _ *byte, _ Axis) {}
func (*Ends) vectorEnds(_, _ *byte)         {}
