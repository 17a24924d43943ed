package fold

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/riffle-go/riffle/internal/arith"
)

// First is the operation that keeps the first member's value, beside those of package arith.
const First arith.Op = 0

// Op is an operation on one kind of number.
type Op struct {
	portable  func(task)
	kernel    kernel
	first     bool
	sorted    bool
	commuting int // if sorted: the most values whose order makes no difference
}

// For returns op on T, which must have it. If sorted is set, a result
// depends on the members' values alone, and not on their order.
func For[T arith.Number](op arith.Op, sorted bool) *Op {
	ops := &table[reflect.TypeFor[T]().Kind()]
	if sorted && ops.sorted[op].sorted {
		return &ops.sorted[op]
	}
	return &ops.plain[op]
}

// sortFrom returns the fewest members for which a group's values must be sorted.
func (o *Op) sortFrom(mode Mode) int {
	if !o.sorted || mode == Scatter {
		return math.MaxInt
	}
	return o.commuting + mode.firstRead() + 1
}

// ops has sorted operations only where order matters.
type ops struct{ plain, sorted [arith.Max + 1]Op }

var table = [...]ops{
	reflect.Int:        reals[int](),
	reflect.Int8:       reals[int8](),
	reflect.Int16:      reals[int16](),
	reflect.Int32:      reals[int32](),
	reflect.Int64:      reals[int64](),
	reflect.Uint:       reals[uint](),
	reflect.Uint8:      reals[uint8](),
	reflect.Uint16:     reals[uint16](),
	reflect.Uint32:     reals[uint32](),
	reflect.Uint64:     reals[uint64](),
	reflect.Float32:    floats[float32](),
	reflect.Float64:    floats[float64](),
	reflect.Complex64:  complexes[complex64, float32](),
	reflect.Complex128: complexes[complex128, float64](),
}

func reals[R arith.Real]() (o ops) {
	o.plain = [...]Op{
		First:         {portable: portable[R, R, first], first: true},
		arith.Sum:     {portable: portable[R, R, sum]},
		arith.Product: {portable: portable[R, R, product]},
		arith.Min:     {portable: portable[R, R, least]},
		arith.Max:     {portable: portable[R, R, greatest]},
	}
	for op, k := range kernels[reflect.TypeFor[R]().Kind()] {
		o.plain[op].kernel = k
	}
	return o
}

func floats[R float32 | float64]() ops {
	o := reals[R]()
	o.sorted[arith.Sum] = sortedBy[R, R, sum](o.plain[arith.Sum], 2, sortFloats)
	o.sorted[arith.Product] = sortedBy[R, R, product](o.plain[arith.Product], 2, sortFloats)
	return o
}

// sortFloats sorts a few values without a branch to mispredict. A NaN may replace others, as it will in the result.
func sortFloats[R float32 | float64](values []R) {
	const few = 12
	if len(values) > few {
		slices.Sort(values)
		return
	}
	for i, v := range values {
		for j, w := range values[:i] {
			values[j], v = min(v, w), max(v, w)
		}
		values[i] = v
	}
}

// complexes are pairs of floats, except to a product. That does not even commute where the compiler fuses it.
func complexes[T complex64 | complex128, R float32 | float64]() ops {
	o := floats[R]()
	o.plain[arith.Product] = Op{portable: portable[T, R, product]}
	o.sorted[arith.Product] = sortedBy[T, R, product](o.plain[arith.Product], 1, func(values []T) {
		slices.SortFunc(values, func(a, b T) int { return bytes.Compare(bytesOf(&a), bytesOf(&b)) })
	})
	return o
}

func bytesOf[T any](v *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(v)), unsafe.Sizeof(*v)) }

// sortedBy returns op, but sorting the values of any group that has more than commuting of them.
func sortedBy[T arith.Number, R arith.Real, O operator](op Op, commuting int, sort func([]T)) Op {
	plain := op.portable
	op.sorted, op.commuting = true, commuting
	op.portable = func(t task) {
		if t.size >= op.sortFrom(t.mode) {
			portableSorted[T, R, O](t, sort)
		} else {
			plain(t)
		}
	}
	return op
}
