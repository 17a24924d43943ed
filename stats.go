package riffle

import (
	"errors"

	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/world"
)

// Stats is what a plan has done on one rank, in the calls that have ended. Every plan has a method Stats that returns it,
// after Close too. Unless the plan is measured, only Method, Packed and Compressed are set.
//
//	Measured   bool
//	Name       string // see Named
//	Method     Method // the one in use
//	Neighbours int    // other ranks that its calls have exchanged data with
//	Counts
type Stats = engine.Stats

// Counts is what some calls have done on one rank. No time is in two of its phases.
//
//	Calls                   int64 // a Start and its Wait are one; planning is none
//	Sent, Received, Kept    int64 // bytes to other ranks, from them, and to this rank itself, by any path
//	Packed, Compressed      int64 // the part of Sent that went as messages, and what that came to
//	Messages, SetUpMessages int64 // sent in calls, and in planning
//
//	SetUp   time.Duration // planning and tuning
//	Pack    time.Duration // from an array into a buffer
//	Copy    time.Duration // from array to array in one pass, on the rank that does the moving
//	Wait    time.Duration // in an exchange with nothing to move
//	Unpack  time.Duration // from a buffer into an array
//	Compute time.Duration // the pattern's own work, such as transforms and products
//
// Its method CompressionRatio divides Packed by Compressed.
type Counts = stats.Counts

// Named is the option that names a plan in statistics and traces. The default is the call that made it, such as "gs.New".
func Named(name string) Option { return engine.Label{Name: name} }

// Measured is the option that makes a plan keep [Stats]. A plan that keeps none reads no clock.
func Measured() Option { return engine.Label{Measured: true} }

// MeasureAll measures all that this rank plans from now on, on any Comm, and its calls that have no plan. It is local.
// The environment variables RIFFLE_STATS and RIFFLE_TRACE do the same from the start.
func MeasureAll(c *Comm) { stats.On(c.core()).All = true }

// Spread is how a plan's figures vary over ranks. Its method String gives a table.
//
//	Name, Method          string
//	Ranks                 int // that the figures are over
//	Min, Mean, Max, Total Figures
type Spread = stats.Spread

// Figures are the numbers of a [Spread].
//
//	Plans      int64 // how many were made
//	Neighbours int64
//	Counts
type Figures = stats.Figures

// Summary is a [Spread] for each name, in order of name. It is a slice.
//
//	func (s Summary) Find(name string) (Spread, bool)
//	func (s Summary) String() string // their tables
type Summary = stats.Summary

// SpreadOf compares what each rank's plan has done. The plan must be measured on all of them.
// It is collective, and gives the same on all ranks, but for the name, which is each rank's own.
func SpreadOf(c *Comm, s Stats) (Spread, error) {
	var err error
	if !s.Measured {
		err = errors.New("the plan is not measured: pass the option riffle.Measured when making it")
	}
	if err := c.core().Agree(world.SpreadOf, "", err); err != nil {
		return Spread{}, err
	}
	own := stats.Alone("", s.Method.String(), Figures{Plans: 1, Neighbours: int64(s.Neighbours), Counts: s.Counts})
	all, err := stats.Merge(c.core(), world.SpreadOf, Summary{own})
	if err != nil {
		return Spread{}, err
	}
	all[0].Name = s.Name
	return all[0], nil
}

// Summarize compares all that c's ranks have measured so far, on any Comm. The plans of one name, closed ones too, are added up.
// It is collective, and gives the same on all ranks.
func Summarize(c *Comm) (Summary, error) {
	return stats.Merge(c.core(), world.Summarize, stats.Of(c.core()).Totals())
}
