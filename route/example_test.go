package route_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/route"
)

// Letters go to other ranks, which send them back in upper case.
func Example() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		letters := []byte([]string{"abc", "xyz"}[c.Rank()])
		r, err := route.New(c, [][]int{{1, 0, 1}, {0, 1, 1}}[c.Rank()])
		if err != nil {
			return err
		}
		arrived := make([]byte, r.Len())
		if err := route.Forward(r, arrived, letters, 1); err != nil {
			return err
		}
		if err := route.Reverse(r, letters, bytes.ToUpper(arrived), 1); err != nil {
			return err
		}
		if c.Rank() == 1 {
			fmt.Println(string(arrived), r.Sources(), string(letters))
		}
		return r.Close()
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: acyz [0 0 1 1] XYZ
}

// Each rank asks the owners of some numbers for their squares.
func ExampleFromGlobal() {
	err := riffle.Run(context.Background(), 3, func(c *riffle.Comm) error {
		blocks := route.ChooseBlocks(100, c.Size(), 1)
		start, end := blocks.Range(c.Rank())
		var squares []int64
		for g := start; g < end; g++ {
			squares = append(squares, g*g)
		}

		wanted := []int64{99, int64(c.Rank()), 50, 99}
		r, err := route.FromGlobal(c, wanted, blocks)
		if err != nil {
			return err
		}
		answers := make([]int64, len(wanted))
		if err := route.Reverse(r, answers, squares, 1); err != nil {
			return err
		}
		if c.Rank() == 2 {
			fmt.Println(answers)
		}
		return r.Close()
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: [9801 4 2500 9801]
}

func ExampleSend() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		letters := []byte([]string{"abc", "XYZ"}[c.Rank()])
		arrived, err := route.Send(c, []int{1, 0, 1}, letters, 1)
		if c.Rank() == 1 {
			fmt.Println(string(arrived))
		}
		return err
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: acXZ
}
