package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/benchcase"
	"github.com/riffle-go/riffle/internal/stats"
)

type benchCommand struct {
	Pattern string `arg:"" optional:"" help:"The one pattern to time (default: all)."`
	Full    bool   `help:"Run every standard case, not just a few. This takes longer and needs more memory."`
	Slices  bool   `help:"Use ordinary slices, not memory from riffle.Alloc."`
	Traffic string `placeholder:"FILE" help:"Draw the bytes that each rank sends to each, in the first case of each pattern, to a .png file."`
}

// Help is called by kong.
func (*benchCommand) Help() string {
	text := "A time is the median over repetitions of the slowest rank's. A wrong result is a failure.\n\nPatterns:"
	for _, p := range benchcase.Patterns() {
		text += " " + p.Name
	}
	return text + `

Examples:

    riffle bench
    riffle bench transpose --full --ranks 2
    riffle bench halo --ranks 16 --traffic halo.png
    mpirun -n 4 riffle bench --slices`
}

// Validate is called by kong.
func (cmd *benchCommand) Validate() error {
	if cmd.Traffic != "" && !strings.EqualFold(filepath.Ext(cmd.Traffic), ".png") {
		return fmt.Errorf("--traffic is %q, want a name that ends in .png", cmd.Traffic)
	}
	_, err := cmd.patterns()
	return err
}

func (cmd *benchCommand) patterns() ([]benchcase.Pattern, error) {
	if cmd.Pattern == "" {
		return benchcase.Patterns(), nil
	}
	p, err := benchcase.Lookup(cmd.Pattern)
	return []benchcase.Pattern{p}, err
}

func (cmd *benchCommand) cases(p benchcase.Pattern) []benchcase.Case {
	cases := p.Quick
	if cmd.Full {
		cases = p.Standard
	}
	cases = slices.Clone(cases)
	for i := 0; cmd.Slices && i < len(cases); i++ {
		cases[i].Memory = benchcase.Slices
	}
	return cases
}

func (cmd *benchCommand) run(c *riffle.Comm) error {
	patterns, err := cmd.patterns()
	if err != nil {
		return err
	}
	if cmd.Traffic != "" {
		if err := checkTraffic(c, cmd.Traffic); err != nil {
			return err
		}
	}
	var firsts []benchcase.Case
	// Widths that are known beforehand let each row appear as soon as it is measured.
	width := 0
	for _, p := range patterns {
		for _, k := range cmd.cases(p) {
			width = max(width, len(k.String()))
		}
	}
	row := func(pattern string, cells ...any) {
		if c.Rank() == 0 {
			fmt.Printf("%-12v %-*v %5v %10v %10v %9v %7v %10v  %v\n", append([]any{pattern, width}, cells...)...)
		}
	}
	row("pattern", "case", "ranks", "time", "copy", "time/copy", "GB/s", "set-up", "result")
	for _, p := range patterns {
		for i, k := range cmd.cases(p) {
			if i == 0 {
				firsts = append(firsts, k)
			}
			r, err := benchcase.Run(c, k, k.Effort())
			if err != nil {
				return err
			}
			row(p.Name, k, c.Size(), stats.Brief(r.Time), stats.Brief(r.Floor), fmt.Sprintf("%.2f", float64(r.Time)/float64(r.Floor)),
				fmt.Sprintf("%.1f", float64(r.Bytes)/1e9/r.Time.Seconds()), stats.Brief(r.Setup), "correct")
		}
	}
	if cmd.Traffic == "" {
		return nil
	}
	return drawTraffic(c, cmd.Traffic, firsts) // last, since counting would slow the timed calls
}
