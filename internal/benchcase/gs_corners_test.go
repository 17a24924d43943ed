package benchcase

import (
	"cmp"
	"runtime"
	"testing"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/gs"
	"github.com/riffle-go/riffle/internal/mem"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

// A gsCorner differs from a float64 sum over 10x10x10 elements on 2 ranks in its fields that are set.
type gsCorner struct {
	name                        string
	ranks, edge, fields, stride int
	params                      Params
	time                        func(*riffle.Comm, gsCorner, []int64) figures
}

func BenchmarkGSCorners(b *testing.B) {
	for _, k := range []gsCorner{
		{name: "plain"},
		{name: "float32", time: applying[float32](riffle.Sum)},
		{name: "complex128", time: applying[complex128](riffle.Sum)},
		{name: "int64", time: applying[int64](riffle.Sum)},
		{name: "int32", time: applying[int32](riffle.Sum)},
		{name: "uint8 Max", time: applying[uint8](riffle.Max)},
		{name: "int32 Max", time: applying[int32](riffle.Max)},
		{name: "int64 Min", time: applying[int64](riffle.Min)},
		{name: "Min", time: applying[float64](riffle.Min)},
		{name: "float32 Max", time: applying[float32](riffle.Max)},
		{name: "Product", time: applying[float64](riffle.Product)},
		{name: "Reduce", time: timing(func(g *gs.Plan, fields [][]float64) error { return gs.Reduce(g, riffle.Sum, fields...) })},
		{name: "Broadcast", time: timing(func(g *gs.Plan, fields [][]float64) error { return gs.Broadcast(g, fields...) })},
		{name: "8 fields", fields: 8},
		{name: "8 interleaved", stride: 8},
		{name: "order 2", params: Params{orderParam: 2}},
		{name: "shuffled", params: Params{shuffledParam: 1}},
		{name: "turned", params: Params{turnedParam: 1}},
		{name: "random", params: Params{randomParam: 1}},
		{name: "random sparse", params: Params{randomParam: 1, sparseParam: 1}},
		{name: "Reproducible", params: Params{reproducibleParam: 1}},
		{name: "random Reproducible", params: Params{randomParam: 1, reproducibleParam: 1}},
		{name: "1 rank", ranks: 1},
		{name: "3 ranks", ranks: 3},
		{name: "8 ranks", ranks: 8},
		{name: "64 ranks", ranks: 64},
	} {
		k.run(b)
	}
}

// BenchmarkGSGrowth ends at ten times the largest standard case, which needs 8 GB.
func BenchmarkGSGrowth(b *testing.B) {
	gsCorner{name: "32", edge: 32}.run(b)
	gsCorner{name: "69", edge: 69}.run(b)
}

func (k gsCorner) run(b *testing.B) {
	if k.time == nil {
		k.time = applying[float64](riffle.Sum)
	}
	b.Run(k.name, func(b *testing.B) {
		edge := cmp.Or(k.edge, 10)
		mesh := Must(NewMesh(Case{Shape: Shape{edge, edge, edge}, Params: k.params}))
		report(b, cmp.Or(k.ranks, 2), func(c *riffle.Comm) figures {
			return k.time(c, k, mesh.IDs(mesh.start(c.Rank(), c.Size()), mesh.start(c.Rank()+1, c.Size())))
		})
		runtime.KeepAlive(mesh) // or its end would count against what the plan holds
	})
}

func applying[T riffle.Number](op riffle.Op) func(*riffle.Comm, gsCorner, []int64) figures {
	return timing(func(g *gs.Plan, fields [][]T) error { return gs.Apply(g, op, fields...) })
}

func timing[T riffle.Number](call func(*gs.Plan, [][]T) error) func(*riffle.Comm, gsCorner, []int64) figures {
	return func(c *riffle.Comm, k gsCorner, ids []int64) figures {
		stride, fields := cmp.Or(k.stride, 1), make([][]T, cmp.Or(k.fields, 1))
		for i := range fields {
			fields[i] = Must(allocate[T](c, Alloc, len(ids)*stride))
		}
		var options []riffle.Option
		if k.params.on(reproducibleParam) {
			options = append(options, gs.Reproducible())
		}
		values := [...]T{3, 1, 4, 1, 5, 9, 2, 6}
		write := func() {
			for _, field := range fields {
				for i := range field {
					field[i] = values[uint64(i)*golden>>61]
				}
			}
		}
		var plan *gs.Plan
		return timePlanned(c, planned{
			operation{write, func() error { return call(plan.Interleaved(stride), fields) }},
			func() (err error) {
				plan, err = gs.New(c, ids, options...)
				return err
			},
			func() error { return plan.Close() },
		}, len(fields)*len(ids)*stride*mem.Sizeof[T]())
	}
}
