package riffle_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/riffle-go/riffle"
)

func ExampleRun() {
	err := riffle.Run(context.Background(), 4, func(c *riffle.Comm) error {
		total := []int{c.Rank() + 1}
		if err := riffle.AllReduce(c, total, riffle.Sum); err != nil {
			return err
		}
		if c.Rank() == 0 {
			fmt.Println("total", total[0])
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// total 10
	// <nil>
}

// The program runs on goroutines, or on processes under mpirun.
func ExampleMain() {
	riffle.Main(func(c *riffle.Comm) error {
		fmt.Println("rank", c.Rank(), "of", c.Size())
		return c.Barrier()
	})
}

// Six ranks form two rows of three.
func ExampleComm_Split() {
	err := riffle.Run(context.Background(), 6, func(c *riffle.Comm) error {
		row, err := c.Split(c.Rank()/3, c.Rank())
		if err != nil {
			return err
		}
		members := make([]int, row.Size())
		if err := riffle.AllGather(row, members, []int{c.Rank()}); err != nil {
			return err
		}
		if c.Rank() == 4 {
			fmt.Println("rank", row.Rank(), "of the row", members)
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// rank 1 of the row [3 4 5]
	// <nil>
}

// Each rank chooses its own length.
func ExampleAlloc() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		u, err := riffle.Alloc[float64](c, 2+c.Rank())
		if err != nil {
			return err
		}
		if c.Rank() == 1 {
			fmt.Println(u)
		}
		return riffle.Free(c, u)
	})
	fmt.Println(err)
	// Output:
	// [0 0 0]
	// <nil>
}

// One rank names a root that does not exist.
func ExampleError() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		return riffle.Broadcast(c, []int{42}, []int{0, 7}[c.Rank()])
	})
	var fault *riffle.Error
	if errors.As(err, &fault) {
		fmt.Println(fault.Call, fault.Rank, errors.Is(err, riffle.ErrInvalid))
	}
	// Output: riffle.Broadcast 1 true
}

// Added in order of rank, these would give 0.
func ExampleExactSum() {
	err := riffle.Run(context.Background(), 3, func(c *riffle.Comm) error {
		mine := []float64{1e16, 1, -1e16}[c.Rank():][:1]
		sum, err := riffle.ExactSum(c, mine)
		if c.Rank() == 0 {
			fmt.Println(sum)
		}
		return err
	})
	fmt.Println(err)
	// Output:
	// 1
	// <nil>
}
