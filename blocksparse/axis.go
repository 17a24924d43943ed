package blocksparse

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"sort"

	"github.com/riffle-go/riffle/internal/mem"
)

// axis is a matrix's block rows or its block columns. Matrices may share one.
type axis struct {
	partition       // over the grid's rows or columns
	sizes     []int // by block
	starts    []int // by block, its first element; then the number of elements
	largest   int
	regular   int   // how many blocks from the first on have the largest size, which spares looking them up
	here      int   // this rank's part
	local     []int // by slot: the blocks in that part
}

// newAxis deals the blocks out by size if there are no owners. Errors call the two lists name+"Sizes" and name+"Owners".
func newAxis(name string, sizes, owners []int, parts, here int) (*axis, error) {
	if len(sizes) > math.MaxInt32 {
		return nil, fmt.Errorf("%sSizes has length %d, want at most %d", name, len(sizes), math.MaxInt32)
	}
	if owners != nil && len(owners) != len(sizes) {
		return nil, fmt.Errorf("%sOwners has length %d, want %d, as %[1]sSizes has", name, len(owners), len(sizes))
	}
	x := &axis{sizes: slices.Clone(sizes), starts: make([]int, len(sizes)+1), here: here}
	for i, size := range sizes {
		if size < 0 || size > math.MaxInt32 {
			return nil, fmt.Errorf("%sSizes[%d] is %d, want 0 to %d", name, i, size, math.MaxInt32)
		}
		if owners != nil && (owners[i] < 0 || owners[i] >= parts) {
			return nil, fmt.Errorf("%sOwners[%d] is %d, want 0 to %d", name, i, owners[i], parts-1)
		}
		x.starts[i+1], x.largest = x.starts[i]+size, max(x.largest, size)
	}
	for x.regular < len(sizes) && sizes[x.regular] == x.largest {
		x.regular++
	}
	d := newDealer(parts)
	x.partition = newPartition(len(sizes), parts, func(i int) int {
		if owners != nil {
			return owners[i]
		}
		return d.deal(float64(sizes[i] + 1)) // empty blocks are spread too
	})
	x.local = make([]int, 0, x.counts[here])
	for i := range sizes {
		if x.isLocal(i) {
			x.local = append(x.local, i)
		}
	}
	return x, nil
}

func (x *axis) has(block int) bool     { return block >= 0 && block < len(x.sizes) }
func (x *axis) isLocal(block int) bool { return int(x.part[block]) == x.here }
func (x *axis) elements() int          { return x.starts[len(x.sizes)] }

func (x *axis) isScalar() bool { return x.largest == 1 && x.regular == len(x.sizes) }

func (x *axis) size(block int) int {
	if block < x.regular {
		return x.largest
	}
	return x.sizes[block]
}

func (x *axis) start(block int) int {
	if block < x.regular {
		return block * x.largest
	}
	return x.starts[block]
}

// locate returns the block that holds an element, and the element's place in it.
func (x *axis) locate(element int) (block, within int) {
	if element < x.regular*x.largest {
		return element / x.largest, element % x.largest
	}
	block = sort.SearchInts(x.starts, element+1) - 1
	return block, element - x.starts[block]
}

// String tells apart axes that ranks must not mix.
func (x *axis) String() string {
	return fmt.Sprintf("%d blocks (sizes %08x, owners %08x of %d)",
		len(x.sizes), crc32.ChecksumIEEE(mem.Bytes(x.sizes)), crc32.ChecksumIEEE(mem.Bytes(x.part)), x.parts())
}

// conform returns an error unless two axes, named as in "A's rows", have the same block sizes.
func conform(xName string, x *axis, yName string, y *axis) error {
	if len(x.sizes) != len(y.sizes) {
		return fmt.Errorf("%s have %d blocks, but %s have %d; want the same", xName, len(x.sizes), yName, len(y.sizes))
	}
	for i, size := range x.sizes {
		if size != y.sizes[i] {
			return fmt.Errorf("block %d of %s has size %d, but that of %s has size %d; want the same", i, xName, size, yName, y.sizes[i])
		}
	}
	return nil
}
