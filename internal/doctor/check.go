package doctor

import (
	"errors"
	"fmt"
	"strings"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/benchcase"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
)

// SelfCheck runs a case of each pattern on both kinds of memory, and a transpose by each method, and checks every result.
// A method that this MPI cannot run is no failure. It is collective.
func SelfCheck(c *riffle.Comm) (r Report, err error) {
	var passed []string
	for _, p := range benchcase.Patterns() {
		k := p.Quick[0]
		for _, k.Memory = range []benchcase.Memory{benchcase.Alloc, benchcase.Slices} {
			if _, err := benchcase.Run(c, k, benchcase.Effort{}); err != nil {
				return r, err
			}
		}
		passed = append(passed, p.Name)
	}
	r.state("patterns", "correct: %s", strings.Join(passed, ", "))

	var missing []string
	var reason error
	passed = nil
	for _, method := range riffle.Methods() {
		if err := (engine.Settings{Method: method}).Available((*world.Comm)(c), world.TransposeNew); err != nil {
			missing, reason = append(missing, method.String()), err
			continue
		}
		if err := checkMethod(c, method); err != nil {
			return r, fmt.Errorf("method %v: %w", method, err)
		}
		passed = append(passed, method.String())
	}
	r.state("methods", "correct: %s", strings.Join(passed, ", "))
	if reason != nil {
		r.state("", "not available: %s (%v)", strings.Join(missing, ", "), reason)
		r.advise("Choose none of the methods %s, or enable what they need in MPI (for Open MPI over TCP, --mca osc ^ucx). The default needs none of it.",
			strings.Join(missing, ", "))
	}
	return r, nil
}

// checkMethod takes a matrix from rows to columns. On a few ranks the messages are too long to go as notes.
func checkMethod(c *riffle.Comm, method riffle.Method) error {
	shape := []int{301, 257}
	rows, rowsErr := grid.New(c, shape, grid.Whole(1))
	columns, err := grid.New(c, shape, grid.Whole(0), grid.Order(1, 0))
	if err := errors.Join(rowsErr, err); err != nil {
		return err
	}
	t, err := grid.NewTranspose[int](columns, rows, method)
	if err != nil {
		return err
	}
	value := func(p []int) int { return 1 + int(method) + 100*(p[0]*shape[1]+p[1]) }
	src, dst := make([]int, rows.Len()), make([]int, columns.Len())
	for at, p := range rows.Points() {
		src[at] = value(p)
	}
	if err := t.Forward(dst, src); err != nil {
		return err
	}
	for at, p := range columns.Points() {
		if dst[at] != value(p) {
			return fmt.Errorf("point %v is %d, want %d", p, dst[at], value(p))
		}
	}
	return t.Close()
}
