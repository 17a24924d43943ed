package benchcase

import (
	"fmt"
	"slices"
	"time"

	"github.com/riffle-go/riffle"
)

// Effort says how long to spend on one figure.
type Effort struct {
	Budget  time.Duration // for the repetitions, writing their input included
	MinReps int           // repetitions to run even when they exceed the budget
}

// DefaultEffort gives steady figures in a fraction of a second on most cases.
func DefaultEffort() Effort { return Effort{Budget: 100 * time.Millisecond, MinReps: 7} }

// maxReps is more than a median needs.
const maxReps = 2000

// An operation is something to time. bench/drivers/bench.h times the other
// libraries by the same steps: change the two together.
type operation struct {
	prepare func() // writes fresh input; not timed
	call    func() error
}

// once returns this rank's time for one repetition. The second barrier keeps a
// fast rank's next prepare from competing with a slow rank's call.
func (op operation) once(c *riffle.Comm) (time.Duration, error) {
	op.prepare()
	if err := c.Barrier(); err != nil {
		return 0, err
	}
	start := time.Now()
	if err := op.call(); err != nil {
		return 0, err
	}
	elapsed := time.Since(start)
	return elapsed, c.Barrier()
}

// repeat returns the median over reps repetitions of the slowest rank's time.
func (op operation) repeat(c *riffle.Comm, reps int) (time.Duration, error) {
	times := make([]int64, reps)
	for i := range times {
		elapsed, err := op.once(c)
		if err != nil {
			return 0, err
		}
		times[i] = int64(elapsed)
	}
	if err := riffle.AllReduce(c, times, riffle.Max); err != nil {
		return 0, err
	}
	return time.Duration(Median(times)), nil
}

// measure warms op up, then repeats it as often as effort allows.
func (op operation) measure(c *riffle.Comm, effort Effort) (time.Duration, error) {
	start := time.Now()
	if err := op.warmUp(c); err != nil {
		return 0, err
	}
	affordable := []int64{int64(effort.Budget / max(time.Since(start), 1))}
	if err := riffle.AllReduce(c, affordable, riffle.Min); err != nil {
		return 0, err
	}
	return op.repeat(c, max(int(min(affordable[0], maxReps)), effort.MinReps, 1))
}

// measureFrom times setUp, which plans op and makes its first call, and then op.
func (op operation) measureFrom(c *riffle.Comm, effort Effort, setUp func() error) (setup, call time.Duration, err error) {
	if setup, err = (operation{op.prepare, setUp}).repeat(c, 1); err != nil {
		return 0, 0, err
	}
	call, err = op.measure(c, effort)
	return setup, call, err
}

// plainCopy returns the call that a floor times.
func plainCopy[T any](dst, src []T) func() error {
	return func() error {
		copy(dst, src)
		return nil
	}
}

// Median returns the median of values, which must not be empty.
func Median[T ~int64 | ~float64](values []T) T {
	sorted := slices.Sorted(slices.Values(values))
	n := len(sorted)
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

// agreeCorrect fails on every rank if any rank counted wrong values.
func agreeCorrect(c *riffle.Comm, wrong int) error {
	total := []int64{int64(wrong)}
	if err := riffle.AllReduce(c, total, riffle.Sum); err != nil {
		return err
	}
	if total[0] > 0 {
		return fmt.Errorf("%d values of the result are wrong", total[0])
	}
	return nil
}
