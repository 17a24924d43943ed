//go:build !amd64

package fold

import (
	"reflect"

	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/kernel/isa"
)

var (
	kernels map[reflect.Kind][arith.Max + 1]kernel
	zippers map[reflect.Kind][arith.Max + 1]zipper
)

func copier(int) kernel { return nil }

// Claim does nothing here.
func Claim(isa.Level, []byte) {}
