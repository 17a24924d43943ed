package main

import (
	"fmt"
	"image/png"
	"io"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/benchcase"
	"github.com/riffle-go/riffle/internal/heatmap"
	"github.com/riffle-go/riffle/internal/outfile"
)

// checkTraffic finds what would stop drawTraffic, before the run is spent.
func checkTraffic(c *riffle.Comm, path string) error {
	if c.Size() < 2 || c.Size() > heatmap.MostRanks {
		return fmt.Errorf("--traffic needs 2 to %d ranks, not %d", heatmap.MostRanks, c.Size())
	}
	if c.Rank() == 0 {
		if err := outfile.Check(path); err != nil {
			return err
		}
	}
	return c.Barrier()
}

// drawTraffic measures each case's traffic, and draws a panel for it.
func drawTraffic(c *riffle.Comm, path string, cases []benchcase.Case) error {
	var panels []heatmap.Panel
	for _, k := range cases {
		sent, err := benchcase.Matrix(c, k)
		if err != nil {
			return err
		}
		if c.Rank() == 0 {
			panels = append(panels, heatmap.Panel{Title: k.Pattern + " " + k.String(), Bytes: sent})
		}
	}
	if c.Rank() != 0 {
		return nil
	}
	return outfile.WriteAlone(path, func(w io.Writer) error { return png.Encode(w, heatmap.Draw(panels)) })
}
