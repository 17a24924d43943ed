package fold

import (
	"unsafe"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/kernel/race"
)

// A zipper sets n bytes of dst to a op b, where n is one or more times zipUnit.
type zipper func(dst, a, b *byte, n int)

// zipUnit is known to the generator. A call of longestZip bytes does not hold up the garbage collector.
const zipUnit, longestZip = 64, 256 << 10

var zipped = func() (all [len(table)][arith.Max + 1]*arith.Reduction) {
	for kind, ops := range zippers {
		for op, z := range ops {
			if z != nil {
				all[kind][op] = z.ahead(*arith.Of(kind, arith.Op(op)))
			}
		}
	}
	return all
}()

// Vectorized returns r with vector instructions, if the level has them for it. r may be nil.
func Vectorized(level isa.Level, r *arith.Reduction) *arith.Reduction {
	if r == nil || level == isa.Portable || zipped[r.Kind][r.Op] == nil {
		return r
	}
	return zipped[r.Kind][r.Op]
}

// ahead returns r, but leaving it only what is too short for z.
func (z zipper) ahead(r arith.Reduction) *arith.Reduction {
	rest := r.Apply
	r.Apply = func(dst, a, b []byte) {
		for a, b = a[:len(dst)], b[:len(dst)]; len(dst) >= zipUnit; {
			n := min(len(dst), longestZip) &^ (zipUnit - 1)
			race.Read(unsafe.Pointer(&a[0]), n)
			race.Read(unsafe.Pointer(&b[0]), n)
			race.Write(unsafe.Pointer(&dst[0]), n)
			z(&dst[0], &a[0], &b[0], n)
			dst, a, b = dst[n:], a[n:], b[n:]
		}
		if len(dst) > 0 {
			rest(dst, a, b)
		}
	}
	return &r
}
