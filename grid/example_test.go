package grid_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
)

// A 2 x 4 matrix goes from a row on each rank to two columns on each, stored column by column.
func ExampleTranspose() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		rows, rowsErr := grid.New(c, []int{2, 4}, grid.Whole(1))
		columns, columnsErr := grid.New(c, []int{2, 4}, grid.Whole(0), grid.Order(1, 0))
		if err := errors.Join(rowsErr, columnsErr); err != nil {
			return err
		}
		t, err := grid.NewTranspose[int](columns, rows)
		if err != nil {
			return err
		}
		src, dst := make([]int, rows.Len()), make([]int, columns.Len())
		for at, p := range rows.Points() {
			src[at] = 10*p[0] + p[1]
		}
		if err := t.Forward(dst, src); err != nil {
			return err
		}
		if c.Rank() == 1 {
			fmt.Println(columns.Box(), dst)
		}
		return t.Close()
	})
	if err != nil {
		fmt.Println(err)
	}
	// Output: [0:2, 2:4] [2 12 3 13]
}

// A 2 x 4 matrix goes from rows to columns within one slice.
func ExampleInPlace() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		rows, rowsErr := grid.New(c, []int{2, 4}, grid.Whole(1))
		columns, columnsErr := grid.New(c, []int{2, 4}, grid.Whole(0), grid.Order(1, 0))
		t, err := grid.NewInPlace[int](columns, rows)
		if err := errors.Join(rowsErr, columnsErr, err); err != nil {
			return err
		}
		data := make([]int, t.Len())
		for at, p := range rows.Points() {
			data[at] = 10*p[0] + p[1]
		}
		if err = t.Forward(data); c.Rank() == 0 {
			fmt.Println(data)
		}
		return errors.Join(err, t.Close())
	})
	fmt.Println(err)
	// Output:
	// [0 10 1 11]
	// <nil>
}

// Six points lie on a ring. Rank 0 holds the first three, and sees one more on either side.
func ExampleHalo() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		ring, err := grid.New(c, []int{6}, grid.Ghosts(1), grid.Periodic(0))
		if err != nil {
			return err
		}
		halo, err := grid.NewHalo[int](ring)
		if err != nil {
			return err
		}
		u := make([]int, ring.Len())
		for at, p := range ring.Points() {
			u[at] = p[0]
		}
		if err = halo.Update(u); c.Rank() == 0 {
			fmt.Println(u, u[ring.Index(-1)])
		}
		return errors.Join(err, halo.Close())
	})
	fmt.Println(err)
	// Output:
	// [5 0 1 2 3] 5
	// <nil>
}

// Ranks 0 and 2 split axis 0 between them, and then split axis 2 instead. So do ranks 1 and 3.
func ExampleLayout_Pencil() {
	err := riffle.Run(context.Background(), 4, func(c *riffle.Comm) error {
		z, err := grid.New(c, []int{8, 8, 8}, grid.Whole(2))
		if err != nil {
			return err
		}
		x, err := z.Pencil(0)
		if err != nil {
			return err
		}
		if c.Rank() == 0 {
			for rank := range c.Size() {
				fmt.Println(rank, z.BoxOf(rank), x.BoxOf(rank))
			}
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// 0 [0:4, 0:4, 0:8] [0:8, 0:4, 0:4]
	// 1 [0:4, 4:8, 0:8] [0:8, 4:8, 0:4]
	// 2 [4:8, 0:4, 0:8] [0:8, 0:4, 4:8]
	// 3 [4:8, 4:8, 0:8] [0:8, 4:8, 4:8]
	// <nil>
}

// Rank 0 takes one column of a 2 x 4 matrix, and rank 1 the other three.
func ExampleFromBox() {
	err := riffle.Run(context.Background(), 2, func(c *riffle.Comm) error {
		boxes := []grid.Box{{Start: []int{0, 0}, Size: []int{2, 1}}, {Start: []int{0, 1}, Size: []int{2, 3}}}
		l, err := grid.FromBox(c, []int{2, 4}, boxes[c.Rank()])
		if err != nil {
			return err
		}
		local := make([]int, l.Len())
		if err := grid.Scatter(l, local, []int{0, 1, 2, 3, 10, 11, 12, 13}, 0); err != nil {
			return err
		}
		if c.Rank() == 1 {
			fmt.Println(local)
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// [1 2 3 11 12 13]
	// <nil>
}
