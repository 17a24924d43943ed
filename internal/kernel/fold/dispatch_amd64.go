package fold

import (
	"reflect"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/kernel/isa"
)

var kernels = map[reflect.Kind][arith.Max + 1]kernel{
	reflect.Float32: {arith.Sum: sumFloat32, arith.Product: productFloat32, arith.Min: minFloat32, arith.Max: maxFloat32},
	reflect.Float64: {arith.Sum: sumFloat64, arith.Product: productFloat64, arith.Min: minFloat64, arith.Max: maxFloat64},
	reflect.Int32:   {arith.Sum: sumInt32, arith.Min: minInt32, arith.Max: maxInt32},
	reflect.Int64:   {arith.Sum: sumInt64, arith.Min: minInt64, arith.Max: maxInt64},
	reflect.Int:     {arith.Sum: sumInt64, arith.Min: minInt64, arith.Max: maxInt64},
	reflect.Uint32:  {arith.Sum: sumInt32},
	reflect.Uint64:  {arith.Sum: sumInt64},
	reflect.Uint:    {arith.Sum: sumInt64},
}

var zippers = map[reflect.Kind][arith.Max + 1]zipper{
	reflect.Float32:    {arith.Sum: zipSumFloat32, arith.Product: zipProductFloat32, arith.Min: zipMinFloat32, arith.Max: zipMaxFloat32},
	reflect.Float64:    {arith.Sum: zipSumFloat64, arith.Product: zipProductFloat64, arith.Min: zipMinFloat64, arith.Max: zipMaxFloat64},
	reflect.Complex64:  {arith.Sum: zipSumFloat32},
	reflect.Complex128: {arith.Sum: zipSumFloat64},
	reflect.Int32:      {arith.Sum: zipSumInt32, arith.Min: zipMinInt32, arith.Max: zipMaxInt32},
	reflect.Int64:      {arith.Sum: zipSumInt64, arith.Min: zipMinInt64, arith.Max: zipMaxInt64},
	reflect.Int:        {arith.Sum: zipSumInt64, arith.Min: zipMinInt64, arith.Max: zipMaxInt64},
	reflect.Uint32:     {arith.Sum: zipSumInt32},
	reflect.Uint64:     {arith.Sum: zipSumInt64},
	reflect.Uint:       {arith.Sum: zipSumInt64},
}

// copier returns the kernel that copies items of some bytes, if there is one.
func copier(item int) kernel {
	switch {
	case item%8 == 0:
		return first64
	case item%4 == 0:
		return first32
	default:
		return nil
	}
}

// Claim asks for the cache lines of b in order to write them later, and does not wait for them.
func Claim(level isa.Level, b []byte) {
	if level > isa.Portable && len(b) > 0 {
		claim(&b[0], len(b))
	}
}
