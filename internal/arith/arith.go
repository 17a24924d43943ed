// Package arith defines the reductions, and applies them to arrays of numbers.
package arith

import (
	"fmt"
	"math"
	"reflect"

	"github.com/riffle-go/riffle/internal/mem"
)

// Op is a reduction. Its zero value is none.
type Op uint8

// The reductions.
const (
	Sum Op = iota + 1
	Product
	Min
	Max
)

func (op Op) String() string {
	if op < Sum || op > Max {
		return fmt.Sprintf("Op(%d)", uint8(op))
	}
	return [...]string{Sum: "Sum", Product: "Product", Min: "Min", Max: "Max"}[op]
}

// Real is any number that has an order.
type Real interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Number is anything that can be reduced.
type Number interface {
	Real | ~complex64 | ~complex128
}

// Reduction is an Op on one kind of number, applied to the bytes of arrays.
type Reduction struct {
	Kind reflect.Kind
	Op   Op
	// Apply sets dst[i] to a[i] op b[i]. dst may be a or b.
	Apply   func(dst, a, b []byte)
	firstAt func(array, from []byte, positions []int, stride int)
	// Identity is the bytes of the number that leaves every other unchanged.
	Identity []byte
}

// longItem is the numbers in an item that are worth a call of their own.
const longItem = 8

// ApplyAt combines each item of from, in turn, into the array's item at the matching position. Items are width bytes wide.
func (r *Reduction) ApplyAt(array, from []byte, positions []int, width int) {
	number := len(r.Identity)
	if stride := width / number; stride < longItem {
		for at := 0; at < width && len(positions) > 0; at += number {
			r.firstAt(array[at:], from[at:], positions, stride)
		}
		return
	}
	for i, p := range positions {
		item := array[p*width:][:width]
		r.Apply(item, item, from[i*width:])
	}
}

var reductions = [...][Max + 1]Reduction{
	reflect.Int:        ordered[int](math.MinInt, math.MaxInt),
	reflect.Int8:       ordered[int8](math.MinInt8, math.MaxInt8),
	reflect.Int16:      ordered[int16](math.MinInt16, math.MaxInt16),
	reflect.Int32:      ordered[int32](math.MinInt32, math.MaxInt32),
	reflect.Int64:      ordered[int64](math.MinInt64, math.MaxInt64),
	reflect.Uint:       ordered[uint](0, math.MaxUint),
	reflect.Uint8:      ordered[uint8](0, math.MaxUint8),
	reflect.Uint16:     ordered[uint16](0, math.MaxUint16),
	reflect.Uint32:     ordered[uint32](0, math.MaxUint32),
	reflect.Uint64:     ordered[uint64](0, math.MaxUint64),
	reflect.Float32:    ordered(float32(math.Inf(-1)), float32(math.Inf(1))),
	reflect.Float64:    ordered(math.Inf(-1), math.Inf(1)),
	reflect.Complex64:  unordered[complex64](),
	reflect.Complex128: unordered[complex128](),
}

// Of returns op on a kind of number. Its Apply is nil if there is no such thing.
func Of(kind reflect.Kind, op Op) *Reduction { return &reductions[kind][op] }

// For returns op on T.
func For[T Number](op Op) (*Reduction, error) {
	if op < Sum || op > Max {
		return nil, fmt.Errorf("the operation is %v, want Sum, Product, Min or Max", op)
	}
	kind := reflect.TypeFor[T]().Kind()
	r := Of(kind, op)
	if r.Apply == nil {
		return nil, fmt.Errorf("the operation is %v, but %v has no order: want Sum or Product", op, kind)
	}
	return r, nil
}

// SumOf returns Sum on a T that is not known to be a number.
func SumOf[T any]() (*Reduction, error) {
	t := reflect.TypeFor[T]()
	if int(t.Kind()) >= len(reductions) || reductions[t.Kind()][Sum].Apply == nil {
		return nil, fmt.Errorf("the element type is %v, want a number", t)
	}
	return &reductions[t.Kind()][Sum], nil
}

func unordered[T Number]() [Max + 1]Reduction {
	kind := reflect.TypeFor[T]().Kind()
	return [Max + 1]Reduction{
		Sum:     {kind, Sum, add[T], addAt[T], mem.Bytes([]T{0})},
		Product: {kind, Product, multiply[T], multiplyAt[T], mem.Bytes([]T{1})},
	}
}

func ordered[T Real](lowest, highest T) [Max + 1]Reduction {
	r := unordered[T]()
	r[Min] = Reduction{r[Sum].Kind, Min, least[T], leastAt[T], mem.Bytes([]T{highest})}
	r[Max] = Reduction{r[Sum].Kind, Max, greatest[T], greatestAt[T], mem.Bytes([]T{lowest})}
	return r
}
