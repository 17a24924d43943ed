package transpose

import (
	"bytes"
	"testing"

	"github.com/riffle-go/riffle/internal/kernel/isa"
)

func TestEndsOfEveryLength(t *testing.T) {
	src := make([]byte, 3000)
	for i := range src {
		src[i] = byte(i%250 + 1)
	}
	for run := 1; run <= MaxShortRun; run++ {
		for _, second := range [][2]int{{1, 80}, {run + 2, 3}} {
			e := Ends{
				Run: run, Rows: Axis{Len: 5, Dst: 2*run + 3, Src: 150}, Planes: Axis{Len: 3, Dst: 700, Src: 801},
				Dst: [2]int{run + 2, second[0]}, Src: [2]int{3, second[1]},
			}
			got, want := make([]byte, 3000), make([]byte, 3000)
			for i := range 2 {
				naive(want[e.Dst[i]:], src[e.Src[i]:], run, []Axis{e.Planes, e.Rows})
			}
			for _, e.Level = range isa.Supported() {
				for _, e.Cold = range []bool{false, true} {
					clear(got)
					if e.Copy(got, src); !bytes.Equal(got, want) {
						t.Errorf("%+v: wrong bytes", e)
					}
				}
			}
		}
	}
}
