// Package heatmap draws matrices of traffic between ranks. A plotting library would add two thirds to the command's size.
package heatmap

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/riffle-go/riffle/internal/stats"
)

// MostRanks is how many a panel has pixels for.
const MostRanks = side

// Lengths in pixels.
const (
	side      = 384 // of a matrix, at most
	margin    = 64  // around it
	line      = 16  // of text
	panelSize = side + 2*margin
	labelRoom = 56 // the least cell that shows its number

	panelsInRow = 3
	ticks       = 8
)

// Panel is one matrix.
type Panel struct {
	Title string
	Bytes [][]int64 // [from][to]
}

// Draw returns a picture of one or more panels, each with its own scale.
func Draw(panels []Panel) image.Image {
	rows := (len(panels) + panelsInRow - 1) / panelsInRow
	picture := image.NewRGBA(image.Rect(0, 0, min(len(panels), panelsInRow)*panelSize, rows*panelSize))
	fill(picture, picture.Rect, color.White)
	for i, p := range panels {
		p.draw(picture, image.Pt(i%panelsInRow*panelSize+margin, i/panelsInRow*panelSize+margin))
	}
	return picture
}

func (p Panel) draw(picture draw.Image, corner image.Point) {
	ranks, most := len(p.Bytes), slices.Max(slices.Concat(p.Bytes...))
	cell := side / ranks
	size := cell * ranks
	write := func(text string, x, y int, ink color.Color) { centre(picture, text, corner.Add(image.Pt(x, y)), ink) }
	fill(picture, image.Rect(-1, -1, size+1, size+1).Add(corner), color.Black)
	for from, row := range p.Bytes {
		for to, bytes := range row {
			fill(picture, image.Rect(0, 0, cell, cell).Add(image.Pt(to, from).Mul(cell)).Add(corner), shade(bytes, most))
			ink := color.Black
			if 2*bytes > most {
				ink = color.White
			}
			if bytes > 0 && cell >= labelRoom {
				write(stats.FormatBytes(float64(bytes)), to*cell+cell/2, from*cell+cell/2, ink)
			}
		}
	}
	for rank := 0; rank < ranks; rank += (ranks + ticks - 1) / ticks {
		write(strconv.Itoa(rank), rank*cell+cell/2, size+line, color.Black)
		write(strconv.Itoa(rank), -line, rank*cell+cell/2, color.Black)
	}
	write(p.Title, size/2, -2*line, color.Black)
	write("bytes in one call: white is none, darkest "+stats.FormatBytes(float64(most)), size/2, -line, color.Black)
	write("to rank", size/2, size+2*line, color.Black)
	write("from", -margin+line, size/2-line/2, color.Black)
	write("rank", -margin+line, size/2+line/2, color.Black)
}

// shade is linear in the bytes, but starts well away from white, so that the least traffic shows.
func shade(bytes, most int64) color.Color {
	if bytes == 0 {
		return color.White
	}
	between := func(light, dark float64) uint8 { return uint8(light + (dark-light)*float64(bytes)/float64(most)) }
	return color.RGBA{between(190, 10), between(215, 45), between(240, 110), 255}
}

func fill(picture draw.Image, r image.Rectangle, c color.Color) {
	draw.Draw(picture, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func centre(picture draw.Image, text string, at image.Point, ink color.Color) {
	face := basicfont.Face7x13
	d := font.Drawer{Dst: picture, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(at.X-len(text)*face.Advance/2, at.Y+face.Ascent/2-1)}
	d.DrawString(text)
}
