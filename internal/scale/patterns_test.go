package scale

import (
	"fmt"
	"math/rand/v2"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/gs"
	"github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

// A pattern makes a rank's data on a periodic cube of side^3 ranks. Every rank has the same data and neighbours, whatever the side.
type pattern struct {
	name string
	make func(c *riffle.Comm, side int) problem
}

type problem struct {
	plan  func()
	call  func() error
	check func() error // after one call
}

var patterns = []pattern{{"halo", halo}, {"gs", gatherScatter}, {"route", sparseRoute}}

// A rank's box has this many points a side.
const points = 8

func coordinates(i, side int) [3]int { return [3]int{i / side / side, i / side % side, i % side} }

// number counts the points of a periodic cube.
func number(p [3]int, side int) (n int) {
	for _, i := range p {
		n = n*side + (i+side)%side
	}
	return n
}

func halo(c *riffle.Comm, side int) problem {
	const padded = points + 2
	n, corner := side*points, coordinates(c.Rank(), side)
	u, want := make([]float64, padded*padded*padded), make([]float64, padded*padded*padded)
	for at := range u {
		p, own := coordinates(at, padded), true
		for axis := range p {
			own = own && p[axis] > 0 && p[axis] <= points
			p[axis] += corner[axis]*points - 1
		}
		if want[at] = float64(1 + number(p, n)); own {
			u[at] = want[at]
		}
	}
	var h *grid.Halo[float64]
	return problem{
		plan: func() {
			l := ranktest.Must(grid.New(c, []int{n, n, n}, grid.Ghosts(1), grid.Periodic(0, 1, 2)))
			h = ranktest.Must(grid.NewHalo[float64](l))
		},
		call:  func() error { return h.Update(u) },
		check: func() error { return ranktest.Equal("u", u, want) },
	}
}

// gatherScatter gives each rank one element. A node has two copies for each axis on which it lies at an end.
func gatherScatter(c *riffle.Comm, side int) problem {
	corner := coordinates(c.Rank(), side)
	ids := make([]int64, points*points*points)
	u, want := make([]float64, len(ids)), make([]float64, len(ids))
	for at := range ids {
		p, copies := coordinates(at, points), 1
		for axis := range p {
			if p[axis]%(points-1) == 0 {
				copies *= 2
			}
			p[axis] += corner[axis] * (points - 1)
		}
		id := number(p, side*(points-1))
		ids[at], u[at], want[at] = int64(id), float64(id), float64(copies*id)
	}
	var g *gs.Plan
	return problem{
		plan:  func() { g = ranktest.Must(gs.New(c, ids)) },
		call:  func() error { return gs.Apply(g, riffle.Sum, u) },
		check: func() error { return ranktest.Equal("u", u, want) },
	}
}

// sparseRoute sends the same number of items, in random order, across each of the box's six faces.
func sparseRoute(c *riffle.Comm, side int) problem {
	const faces, each = 6, 64
	across := func(face int) int {
		p := coordinates(c.Rank(), side)
		p[face/2] += 2*(face%2) - 1
		return number(p, side)
	}
	type item struct{ from, to, position int }
	var destRanks []int
	var items []item
	for position, i := range rand.New(rand.NewPCG(1, uint64(c.Rank()))).Perm(faces * each) {
		destRanks, items = append(destRanks, across(i%faces)), append(items, item{c.Rank(), across(i % faces), position})
	}
	arrived := make([]item, len(items))
	var r *route.Plan
	return problem{
		plan: func() { r = ranktest.Must(route.New(c, destRanks)) },
		call: func() error { return route.Forward(r, arrived, items, 1) },
		check: func() error {
			last, counts := item{from: -1}, map[int]int{}
			for slot, it := range arrived {
				if it.to != c.Rank() || it.from < last.from || it.from == last.from && it.position <= last.position {
					return fmt.Errorf("slot %d holds %+v, after %+v", slot, it, last)
				}
				last = it
				counts[it.from]++
			}
			for face := range faces {
				if got := counts[across(face)]; got != each {
					return fmt.Errorf("%d items came from rank %d, want %d", got, across(face), each)
				}
			}
			return nil
		},
	}
}
