package riffle_test

import (
	"context"
	"fmt"
	"log"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/route"
)

func ExampleSpreadOf() {
	err := riffle.Run(context.Background(), 4, func(c *riffle.Comm) error {
		// Each rank sends as many items to rank 0 as its own number.
		r, err := route.New(c, make([]int, c.Rank()), riffle.Named("to the root"), riffle.Measured())
		if err != nil {
			return err
		}
		if err := route.Forward(r, make([]float64, r.Len()), make([]float64, r.Items()), 1); err != nil {
			return err
		}
		s, err := riffle.SpreadOf(c, r.Stats())
		if c.Rank() == 0 {
			fmt.Printf("%s: ranks send %d to %d bytes, and %d on average\n", s.Name, s.Min.Sent, s.Max.Sent, s.Mean.Sent)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: to the root: ranks send 0 to 24 bytes, and 12 on average
}

func ExampleSummarize() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		riffle.MeasureAll(c)
		for range 10 {
			if _, err := route.Send(c, []int{1 - c.Rank()}, []float64{3, 4}, 2, riffle.Named("swap")); err != nil {
				return err
			}
		}
		summary, err := riffle.Summarize(c) // fmt.Print(summary) gives tables
		if s, ok := summary.Find("swap"); ok && c.Rank() == 0 {
			fmt.Println(s.Max.Calls, "calls moved", s.Total.Sent, "bytes by method", s.Method)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 10 calls moved 320 bytes by method auto
}
