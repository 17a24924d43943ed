// Package benchcase is riffle's side of every timed case, shared by the
// "riffle bench" command and by the comparison with other libraries in bench/.
//
// Each repetition runs on freshly written input, after a barrier, and counts
// as long as its slowest rank. A figure is the median over the repetitions.
//
// A pattern is one file that returns a [Pattern], and an entry in [Patterns].
package benchcase

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/riffle-go/riffle"
)

// A Case is one problem to time.
type Case struct {
	Pattern string // a [Pattern]'s name
	Shape   Shape  // the size, as the pattern reads it
	Element Element
	Memory  Memory
	Params  Params
}

// String names the problem, as in "64x64x64 complex128" or "1000 float64 stride=3".
func (k Case) String() string {
	return strings.Join(append([]string{k.Shape.String(), string(k.Element)}, k.Params.Fields()...), " ")
}

// Effort returns how long to spend on each of the case's figures.
func (k Case) Effort() Effort {
	p, _ := Lookup(k.Pattern) // Run reports an unknown pattern
	return cmp.Or(p.Effort, DefaultEffort())
}

// A Result holds the figures of a case whose output was correct. It is the
// same on every rank.
type Result struct {
	Time  time.Duration // one call
	Floor time.Duration // a plain copy of the same bytes, timed in the same way
	Setup time.Duration // the constructors and the first call
	Bytes int64         // the input, over all ranks
}

// A Pattern is a family of cases.
type Pattern struct {
	Name     string
	Standard []Case // the cases that the speed targets are stated for
	Quick    []Case // a subset that takes about a second
	Extra    []Case // cases that are timed too, but are no part of the targets' mean

	Params      []Param // the parameters that a case may have
	ExtraParams []Param // more of them, any of which makes a case an extra one
	Effort      Effort  // if it is not [DefaultEffort]
	OwnMemory   bool    // riffle holds the data, so a case's [Memory] makes no difference

	run func(*riffle.Comm, Case, Effort) (Result, error)
}

// IsExtra reports whether k is of a kind that the speed targets leave out.
func (p Pattern) IsExtra(k Case) bool { return slices.ContainsFunc(p.ExtraParams, k.Params.on) }

// CheckParams refuses a parameter that the pattern does not have.
func (p Pattern) CheckParams(params Params) error {
	known := slices.Concat(p.Params, p.ExtraParams)
	for name := range params {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s has no parameter %q, only %v", p.Name, name, known)
		}
	}
	return nil
}

// Patterns lists every pattern. The cases are on [Alloc] memory.
func Patterns() []Pattern {
	return []Pattern{
		transposePattern(),
		inPlacePattern(),
		haloPattern(),
		routePattern(),
		gsPattern(),
		multiplyPattern(),
		fftPattern(),
		collectivePattern(),
	}
}

// Lookup finds a pattern by name.
func Lookup(name string) (Pattern, error) {
	var names []string
	for _, p := range Patterns() {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Pattern{}, fmt.Errorf("pattern is %q, want one of %s", name, strings.Join(names, ", "))
}

// Run times a case and checks its output. It is collective, and works on any
// number of ranks.
func Run(c *riffle.Comm, k Case, effort Effort) (Result, error) {
	p, err := Lookup(k.Pattern)
	if err != nil {
		return Result{}, err
	}
	if err := p.CheckParams(k.Params); err != nil {
		return Result{}, err
	}
	result, err := p.run(c, k, effort)
	if err != nil {
		return Result{}, fmt.Errorf("%s %v: %w", k.Pattern, k, err)
	}
	return result, nil
}
