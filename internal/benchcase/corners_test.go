package benchcase

import (
	"runtime"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
)

// The benchmarks choose their own repetitions: run them with -benchtime 1x.

var cornerEffort = Effort{Budget: 20 * time.Millisecond, MinReps: 3}

// figures are a result, and the bytes that the ranks hold on to for it.
type figures struct {
	Result
	held int64
}

// report runs a measurement on goroutine ranks.
func report(b *testing.B, ranks int, measure func(*riffle.Comm) figures) {
	b.Helper()
	var result figures
	err := riffle.Run(b.Context(), ranks, func(c *riffle.Comm) error {
		if r := measure(c); c.Rank() == 0 {
			result = r
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(result.Time), "ns/op")
	b.ReportMetric(float64(result.Setup), "set-up-ns")
	b.ReportMetric(float64(result.Time)/float64(copyTime(b, int(result.Bytes), ranks)), "copies")
	if result.held > 0 {
		b.ReportMetric(float64(result.held)/float64(result.Bytes), "x-input-held")
	}
}

// copyTime is the floor: a plain copy of some bytes, shared among the cores that the ranks can use.
func copyTime(b *testing.B, bytes, ranks int) (floor time.Duration) {
	b.Helper()
	err := riffle.Run(b.Context(), min(ranks, runtime.GOMAXPROCS(0)), func(c *riffle.Comm) error {
		src, dst := Must(allocate[byte](c, Alloc, bytes/c.Size())), Must(allocate[byte](c, Alloc, bytes/c.Size()))
		if t := Must(operation{func() { touch(src) }, plainCopy(dst, src)}.measure(c, cornerEffort)); c.Rank() == 0 {
			floor = t
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return floor
}

// touch writes to every cache line, which leaves them as fresh input would be.
func touch(b []byte) {
	for i := 0; i < len(b); i += 64 {
		b[i]++
	}
}

// timePlanned measures an operation on some bytes of this rank's input.
func timePlanned(c *riffle.Comm, op planned, bytes int) figures {
	total := []int64{int64(bytes)}
	Check(riffle.AllReduce(c, total, riffle.Sum))
	before := liveHeap(c)
	r := Result{Setup: Must(op.measureSetup(c, cornerEffort)), Time: Must(op.measure(c, cornerEffort)), Bytes: total[0]}
	held := liveHeap(c) - before
	runtime.KeepAlive(op) // and so its input
	Check(op.close())
	return figures{r, held}
}

// liveHeap is right on rank 0. It is collective.
func liveHeap(c *riffle.Comm) int64 {
	var stats runtime.MemStats
	if Check(c.Barrier()); c.Rank() == 0 {
		runtime.GC() // pools take two collections to empty
		runtime.GC()
		runtime.ReadMemStats(&stats)
	}
	Check(c.Barrier())
	return int64(stats.HeapAlloc)
}

func nothing() error { return nil }

// BenchmarkCases runs riffle's side of the cases of bench/, for profiling.
func BenchmarkCases(b *testing.B) {
	for _, p := range Patterns() {
		for _, k := range append(p.Standard, p.Extra...) {
			b.Run(p.Name+"/"+k.String(), func(b *testing.B) {
				report(b, 2, func(c *riffle.Comm) figures { return figures{Result: Must(Run(c, k, k.Effort()))} })
			})
		}
	}
}
