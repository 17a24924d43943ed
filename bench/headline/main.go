// Command headline draws the README's table of ratios as docs/speed.svg. Run it in bench/.
package main

import (
	"errors"
	"image/color"
	"log"
	"os"
	"regexp"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// A row has a pattern, its peers, and a mean ratio for each kind of rank.
var row = regexp.MustCompile(`(?m)^\| ([^|,]+)[^|]* \| [^|]+ \| ([\d.]+)x [^|]*\| ([\d.]+)x [^|]*\|$`)

func main() {
	if err := draw("../README.md", "../docs/speed.svg"); err != nil {
		log.Fatal(err)
	}
}

func draw(readme, chart string) error {
	text, err := os.ReadFile(readme)
	if err != nil {
		return err
	}
	var patterns []string
	var ratios [2]plotter.Values
	for _, cells := range slices.Backward(row.FindAllStringSubmatch(string(text), -1)) {
		patterns = append(patterns, cells[1])
		for i := range ratios {
			ratio, err := strconv.ParseFloat(cells[2+i], 64)
			if err != nil {
				return err
			}
			ratios[i] = append(ratios[i], ratio)
		}
	}
	if patterns == nil {
		return errors.New(readme + " has no table of ratios")
	}

	const barWidth = 10
	p := plot.New()
	p.X.Label.Text = "fastest peer's time / riffle's time (geometric mean)"
	for i, kind := range []string{"goroutines", "MPI"} {
		bars, err := plotter.NewBarChart(ratios[i], barWidth)
		if err != nil {
			return err
		}
		bars.Horizontal, bars.LineStyle.Width, bars.Offset = true, 0, vg.Length(barWidth/2-i*barWidth)
		bars.Color = []color.RGBA{{31, 104, 172, 255}, {214, 104, 20, 255}}[i]
		p.Add(bars)
		p.Legend.Add(kind, bars)
	}
	parity, err := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(patterns)) - 0.5}})
	if err != nil {
		return err
	}
	parity.Dashes = []vg.Length{4, 3}
	p.Add(parity)
	p.Legend.Add("the peer", parity)
	p.Legend.Top = true
	p.NominalY(patterns...)
	p.X.Max *= 1.25 // room for the legend
	return p.Save(520, 250, chart)
}
