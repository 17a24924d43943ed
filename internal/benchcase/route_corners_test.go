package benchcase

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

// A routeCorner is a route that differs from the plainest standard case in its fields that are set.
type routeCorner struct {
	name         string
	ranks, items int             // items in all
	width        int             // of an item, in bytes
	dests        func(*journeys) // changes the random destinations
	ids          bool            // the slots are a random permutation
	call         func(*journeys) planned
}

// journeys are one rank's arguments.
type journeys struct {
	comm       *riffle.Comm
	total      int
	width      int
	dests, ids []int
	plan       *route.Plan
}

func BenchmarkRouteCorners(b *testing.B) {
	skewed := func(j *journeys) {
		for i := range j.dests {
			if mix(i)%100 < 95 {
				j.dests[i] = j.comm.Rank()
			}
		}
	}
	sorted := func(j *journeys) { slices.Sort(j.dests) }
	toOne := func(j *journeys) { clear(j.dests) }
	for _, k := range []routeCorner{
		{name: "plain"},
		{name: "reverse", call: backward},
		{name: "ids", ids: true},
		{name: "ids reverse", ids: true, call: backward},
		{name: "skewed", dests: skewed},
		{name: "sorted", dests: sorted},
		{name: "all to one", dests: toOne},
		{name: "1 byte", width: 1},
		{name: "1 byte reverse", width: 1, call: backward},
		{name: "2 bytes", width: 2},
		{name: "4 bytes", width: 4},
		{name: "12 bytes", width: 12},
		{name: "24 bytes", width: 24},
		{name: "24 bytes reverse", width: 24, call: backward},
		{name: "56 bytes", width: 56},
		{name: "1 byte ids", width: 1, ids: true},
		{name: "12 bytes ids", width: 12, ids: true},
		{name: "Reduce", call: reducing},
		{name: "Reduce ids", ids: true, call: reducing},
		{name: "ragged", call: raggedly},
		{name: "ragged ids", ids: true, call: raggedly},
		{name: "Send", call: sending},
		{name: "FromGlobal", call: toBlocks},
		{name: "Number", call: numbering(1)},
		{name: "Number pairs", call: numbering(2)},
		{name: "1 rank", ranks: 1},
		{name: "1 rank ids", ranks: 1, ids: true},
		{name: "3 ranks", ranks: 3},
		{name: "8 ranks", ranks: 8},
		{name: "64 ranks", ranks: 64},
	} {
		k.run(b)
	}
}

// BenchmarkRouteGrowth ends at ten times the largest standard case, which needs 8 GB.
func BenchmarkRouteGrowth(b *testing.B) {
	routeCorner{name: "2e7", items: 2e7}.run(b)
	routeCorner{name: "2e8", items: 2e8}.run(b)
}

func (k routeCorner) run(b *testing.B) {
	if k.call == nil {
		k.call = forward
	}
	b.Run(k.name, func(b *testing.B) {
		report(b, cmp.Or(k.ranks, 2), func(c *riffle.Comm) figures {
			j := k.journeys(c)
			op := k.call(j)
			return timePlanned(c, op, len(j.dests)*j.width)
		})
	})
}

func (k routeCorner) journeys(c *riffle.Comm) *journeys {
	n := cmp.Or(k.items, 2e5) / c.Size()
	j := &journeys{comm: c, total: n * c.Size(), width: cmp.Or(k.width, 8), dests: mem.Make[int](n)}
	if k.ids {
		j.ids = make([]int, n)
	}
	j.eachImage(func(i, image int) {
		if j.dests[i] = image / n; k.ids {
			j.ids[i] = image % n
		}
	})
	if k.dests != nil {
		k.dests(j)
	}
	return j
}

// eachImage calls f with each of this rank's items, and its place in a permutation of all ranks'.
func (j *journeys) eachImage(f func(i, image int)) {
	n, images := len(j.dests), make([]uint64, shuffleBatch)
	for first := 0; first < n; first += shuffleBatch {
		images = images[:min(shuffleBatch, n-first)]
		shuffle(images, uint64(j.comm.Rank()*n+first), uint64(j.total))
		for i, image := range images {
			f(first+i, int(image))
		}
	}
}

// planned returns an operation on the journeys' route, and that route's slots.
func (j *journeys) planned() (op planned, slots int) {
	op.close = func() error { return j.plan.Close() }
	op.create = func() (err error) {
		if j.ids == nil {
			j.plan, err = route.New(j.comm, j.dests)
		} else {
			j.plan, err = route.New(j.comm, j.dests, route.DestIDs(j.ids))
		}
		return err
	}
	Check(op.create())
	slots = j.plan.Len()
	Check(op.close())
	return op, slots
}

// arrays returns the items and the slots, as elements of type T.
func arrays[T any](j *journeys, slots int) (items, arrived []T) {
	stride := j.width / mem.Sizeof[T]()
	return Must(allocate[T](j.comm, Alloc, len(j.dests)*stride)), Must(allocate[T](j.comm, Alloc, slots*stride))
}

func forward(j *journeys) planned {
	op, slots := j.planned()
	items, arrived := arrays[byte](j, slots)
	op.operation = operation{func() { touch(items) }, func() error { return route.Forward(j.plan, arrived, items, j.width) }}
	return op
}

func backward(j *journeys) planned {
	op, slots := j.planned()
	items, arrived := arrays[byte](j, slots)
	op.operation = operation{func() { touch(arrived) }, func() error { return route.Reverse(j.plan, items, arrived, j.width) }}
	return op
}

func reducing(j *journeys) planned {
	op, slots := j.planned()
	items, arrived := arrays[float64](j, slots)
	op.operation = operation{func() { float64Sequence(items, 1) }, func() error { return route.Reduce(j.plan, riffle.Sum, arrived, items, 1) }}
	return op
}

// raggedly moves items of 0 to 7 values. The floor counts their offsets too.
func raggedly(j *journeys) planned {
	op, _ := j.planned()
	var arrived route.Ragged[float64]
	items := route.Ragged[float64]{Offsets: make([]int, len(j.dests)+1)}
	for i := range j.dests {
		items.Offsets[i+1] = items.Offsets[i] + mix(i)%raggedLimit
	}
	items.Values, j.width = make([]float64, items.Offsets[len(j.dests)]), 8+4*(raggedLimit-1)
	op.operation = operation{func() { touch(mem.Bytes(items.Values)) }, func() error { return route.ForwardRagged(j.plan, &arrived, items) }}
	return op
}

func sending(j *journeys) planned {
	items := make([]byte, len(j.dests)*j.width)
	return planned{operation{func() { touch(items) }, func() error {
		_, err := route.Send(j.comm, j.dests, items, j.width)
		return err
	}}, nothing, nothing}
}

// toBlocks times the planning too, which is all that differs from a route with ids.
func toBlocks(j *journeys) planned {
	var numbers []int64
	j.eachImage(func(_, image int) { numbers = append(numbers, int64(image)) })
	blocks := route.ChooseBlocks(int64(j.total), j.comm.Size(), 1)
	items, arrived := arrays[byte](j, len(j.dests))
	return planned{operation{func() { touch(items) }, func() error {
		r := Must(route.FromGlobal(j.comm, numbers, blocks))
		return cmp.Or(route.Forward(r, arrived, items, j.width), r.Close())
	}}, nothing, nothing}
}

// numbering numbers keys that are there twice on average, whose elements are below 2^40.
func numbering(stride int) func(*journeys) planned {
	return func(j *journeys) planned {
		var keys []int64
		j.eachImage(func(_, image int) {
			random := rand.NewPCG(uint64(mix(image)%(j.total/2)), 0)
			for range stride {
				keys = append(keys, int64(random.Uint64()>>24))
			}
		})
		j.width *= stride
		return planned{operation{func() {}, func() error {
			_, _, err := route.Number(j.comm, keys, stride)
			return err
		}}, nothing, nothing}
	}
}
