package mtx_test

import (
	"context"
	"fmt"
	"log"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/mtx"
)

func ExampleRead() {
	err := riffle.Run(context.Background(), 4, func(c *riffle.Comm) error {
		m, err := mtx.Read(c, "testdata/springs.mtx", mtx.BlockSize(2))
		if err != nil {
			return err
		}
		trace, err := m.Trace()
		if c.Rank() == 0 {
			fmt.Println("block rows", m.RowSizes(), "trace", trace)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: block rows [2 1] trace 8
}
