// Command fft generates the assembly of internal/kernel/fft.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

// radices lists the butterflies that fit in each width's registers.
var radices = map[vec.Width][]int{
	vec.YMM: {1, 2, 3, 4, 5, 6, 8, 10},
	vec.ZMM: {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 16, 20},
}

func main() {
	pool := constantPool{}
	for _, w := range []vec.Width{vec.YMM, vec.ZMM} {
		for _, float := range []int{4, 8} {
			u := unit{w: w, float: float, pool: pool}
			for _, radix := range radices[w] {
				u.butterflies(radix)
			}
			u.oddButterflies()
			u.mix()
			u.product()
		}
		for _, item := range []int{4, 8, 16} {
			for _, short := range []bool{false, true} {
				gather(w, item, short)
				scatter(w, item, short)
			}
		}
		copyRows(w)
	}
	vec.Fence()
	build.Generate()
}
