package benchcase

import (
	"errors"

	"github.com/riffle-go/riffle"
)

// The parameters of a collective case, which has one of them.
const (
	callAllReduce Param = "allreduce"
	callScan      Param = "scan"
	callBroadcast Param = "broadcast"
	callAllGather Param = "allgather"
	callBarrier   Param = "barrier"
)

// collectivePattern times the root package's collectives. The shape is the float64 values that each rank passes.
func collectivePattern() Pattern {
	p := Pattern{Name: "collective", Params: []Param{callAllReduce, callScan, callBroadcast, callAllGather, callBarrier}, run: runCollective}
	for _, call := range p.Params {
		for _, n := range []int{1, 1000, 1000000} {
			if call != callBarrier || n == 1 {
				p.Standard = append(p.Standard, Case{Pattern: p.Name, Shape: Shape{n}, Element: Float64, Params: Params{call: 1}})
			}
		}
	}
	p.Quick = p.Standard[:2]
	return p
}

func runCollective(c *riffle.Comm, k Case, effort Effort) (result Result, err error) {
	if len(k.Shape) != 1 || k.Element != Float64 || len(k.Params.Fields()) != 1 {
		return Result{}, errors.New("want one length of float64, and one call, as in allreduce=0,scan=1")
	}
	n, epoch := k.Shape[0], 0
	all, err := allocate[float64](c, k.Memory, n*(c.Size()+1))
	if err != nil {
		return Result{}, err
	}
	values, out := all[:n], all[:n]
	// Rank r's value i is r*n + i + epoch, so the ranks below r sum to this.
	below := func(r, i int) int { return r*(r-1)/2*n + r*(i+epoch) }
	call, want := c.Barrier, func(i int) int { return c.Rank()*n + i + epoch }
	switch {
	case k.Params.on(callAllReduce):
		call, want = func() error { return riffle.AllReduce(c, values, riffle.Sum) }, func(i int) int { return below(c.Size(), i) }
	case k.Params.on(callScan):
		call, want = func() error { return riffle.ExclusiveScan(c, values, riffle.Sum) }, func(i int) int { return below(c.Rank(), i) }
	case k.Params.on(callBroadcast):
		call, want = func() error { return riffle.Broadcast(c, values, 0) }, func(i int) int { return i + epoch }
	case k.Params.on(callAllGather):
		out = all[n:]
		call, want = func() error { return riffle.AllGather(c, out, values) }, func(i int) int { return i + epoch }
	}
	write := func() {
		epoch++
		float64Sequence(values, c.Rank()*n+epoch)
	}
	if result.Setup, result.Time, err = (operation{write, call}).measureFrom(c, effort, call); err != nil {
		return Result{}, err
	}
	wrong := 0
	for i, v := range out {
		if v != float64(want(i)) {
			wrong++
		}
	}
	if err = agreeCorrect(c, wrong); err != nil {
		return Result{}, err
	}
	if result.Floor, err = (operation{write, plainCopy(all[n:], values)}).measure(c, effort); err != nil {
		return Result{}, err
	}
	result.Bytes = int64(8 * n * c.Size())
	return result, release(c, k.Memory, all)
}
