package gs_test

import (
	"context"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/gs"
)

// Two ranks have two line elements each. Neighbouring elements share an end.
func Example() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		ids := [][]int64{{0, 1, 1, 2}, {2, 3, 3, 4}}[c.Rank()]
		g, err := gs.New(c, ids)
		if err != nil {
			return err
		}
		u := []float64{1, 2, 3, 4}
		if err := gs.Apply(g, riffle.Sum, u); err != nil {
			return err
		}
		if c.Rank() == 1 {
			fmt.Println(u, g.Owners(), g.Distinct())
		}
		return g.Close()
	})
	fmt.Println(err)
	// Output:
	// [5 5 5 4] [false true false true] 5
	// <nil>
}

// Reduce leaves each id's sum with its owner, and Broadcast takes it to the other copies.
func ExampleReduce() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		g, err := gs.New(c, [][]int64{{0, 1, 1, 2}, {2, 3, 3, 4}}[c.Rank()])
		if err != nil {
			return err
		}
		u := [][]float64{{1, 2, 3, 4}, {10, 20, 30, 40}}[c.Rank()]
		if err := gs.Reduce(g, riffle.Sum, u); err != nil {
			return err
		}
		reduced := fmt.Sprint(u)
		if err := gs.Broadcast(g, u); err != nil {
			return err
		}
		if c.Rank() == 1 {
			fmt.Println(reduced, u)
		}
		return g.Close()
	})
	fmt.Println(err)
	// Output:
	// [10 50 30 40] [14 50 50 40]
	// <nil>
}

func ExamplePlan_Interleaved() {
	err := riffle.Run(context.Background(), 1, func(c *riffle.Comm) error {
		g, err := gs.New(c, []int64{7, -1, 7})
		if err != nil {
			return err
		}
		xy := []int32{1, 20, 0, 0, 3, 10}
		r, err := gs.StartApply(g.Interleaved(2), riffle.Max, xy)
		if err != nil {
			return err
		}
		err = r.Wait() // work on other arrays may come before
		fmt.Println(xy)
		return err
	})
	fmt.Println(err)
	// Output:
	// [3 20 0 0 3 20]
	// <nil>
}
