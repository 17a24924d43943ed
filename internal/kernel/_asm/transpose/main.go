// Command transpose generates the assembly of internal/kernel/transpose.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"

	"github.com/riffle-go/riffle/internal/kernel/_asm/vec"
)

func main() {
	for _, w := range []vec.Width{vec.YMM, vec.ZMM} {
		for _, stream := range []bool{false, true} {
			for _, item := range []int{1, 2, 4, 8, 16} {
				blocks(w, item, stream)
			}
			rows(w, stream)
		}
		longRuns(w)
		streamedRuns(w)
	}
	for _, item := range []int{1, 2, 4, 8} {
		blocks(vec.XMM, item, false)
	}
	for strands := 2; strands <= 4; strands++ {
		weave(strands)
	}
	for _, word := range []int{4, 8, 16, 32} {
		shortRuns(word)
		items(word)
	}
	items(vec.Line)
	vec.Fence()
	build.Generate()
}

// load returns a fresh register holding an argument.
func load(name string) reg.GPVirtual { return vec.Copy(vec.Arg(name)) }

func verb(stream bool) string {
	if stream {
		return "stream"
	}
	return "copy"
}
