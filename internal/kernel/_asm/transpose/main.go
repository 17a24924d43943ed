// Command transpose generates the assembly of internal/kernel/transpose.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

func main() {
	for _, w := range []vec.Width{vec.YMM, vec.ZMM} {
		for _, stream := range []bool{false, true} {
			for _, item := range []int{4, 8, 16} {
				blocks(w, item, stream)
			}
			rows(w, stream)
		}
		longRuns(w)
		streamedRuns(w)
	}
	blocks(vec.XMM, 4, false)
	blocks(vec.XMM, 8, false)
	for _, word := range []int{4, 8, 16, 32} {
		shortRuns(word)
	}
	vec.Fence()
	build.Generate()
}

func verb(stream bool) string {
	if stream {
		return "stream"
	}
	return "copy"
}
