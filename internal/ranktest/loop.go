package ranktest

import (
	"testing"

	"github.com/riffle-go/riffle"
)

// Loop is b.Loop for goroutine ranks: all make a collective call a few times to warm it up, and then as often as rank 0 is told to.
func Loop(b *testing.B, c *riffle.Comm, call func() error) {
	Check(call())
	Check(call())
	for more := []int{1}; more[0] == 1; {
		if Check(call()); c.Rank() == 0 && !b.Loop() {
			more[0] = 0
		}
		Check(riffle.AllReduce(c, more, riffle.Min))
	}
}
