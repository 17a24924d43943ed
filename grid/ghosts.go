package grid

import (
	"fmt"
	"math"
	"slices"
)

// Ghosts surrounds each rank's box with ghost cells: room for copies of the points next to it, which a [Halo] fills.
// It takes a width for each axis, or one for all. A rank whose box is empty has no ghosts.
func Ghosts(widths ...int) Option { return GhostSides(widths, widths) }

// GhostSides is [Ghosts] with one set of widths below the box, towards index 0, and another above it.
func GhostSides(below, above []int) Option {
	return func(s *settings) { s.below, s.above = append([]int{}, below...), append([]int{}, above...) }
}

// Periodic makes axes wrap around: on an axis of length n, the ghost at index i stands for the point at i modulo n.
// Ghosts beyond the edge of any other axis stand for nothing, and are the caller's to fill.
// The array with its ghosts may reach into at most 16384 periodic images of it, itself included.
func Periodic(axes ...int) Option {
	return func(s *settings) { s.periodic = append(s.periodic, axes...) }
}

// FacesOnly makes a [Halo] leave out the edges and corners: the ghosts that are outside the box on more than one axis.
// They still take room in the slice.
func FacesOnly() Option {
	return func(s *settings) { s.facesOnly = true }
}

// ghosts says which cells surround a box, and what they stand for.
type ghosts struct {
	below, above []int // by axis
	periodic     []int // axes, ascending
	facesOnly    bool
}

func noGhosts(axes int) ghosts { return ghosts{below: make([]int, axes), above: make([]int, axes)} }

// settle gives every axis its widths, and checks them.
func (g *ghosts) settle(shape []int) (err error) {
	if g.periodic, err = settleAxes("Periodic", g.periodic, len(shape)); err != nil {
		return err
	}
	for _, side := range []*[]int{&g.below, &g.above} {
		switch widths := *side; {
		case widths == nil:
			*side = make([]int, len(shape))
		case len(widths) != 1 && len(widths) != len(shape):
			return fmt.Errorf("the ghost widths are %v, want one for each of %d axes, or one for all", widths, len(shape))
		case slices.Min(widths) < 0:
			return fmt.Errorf("the ghost widths are %v, want 0 or more", widths)
		case len(widths) == 1:
			*side = slices.Repeat(widths, len(shape))
		}
	}
	cells := 1
	for axis, n := range shape {
		most := math.MaxInt/cells - max(n, 1)
		if g.below[axis] > most || g.above[axis] > most-g.below[axis] {
			return fmt.Errorf("the shape %v with ghost widths %v and %v has more than %d cells", shape, g.below, g.above, math.MaxInt)
		}
		cells *= max(n, 1) + g.below[axis] + g.above[axis]
	}
	return g.checkImages(shape)
}

// maxImages is the most copies of a periodic array that ghosts may reach into. A halo plans a box for each.
const maxImages = 1 << 14

func (g *ghosts) checkImages(shape []int) error {
	images := 1 // no more than the cells
	for _, axis := range g.periodic {
		if n := shape[axis]; n > 0 {
			images *= 1 + (g.below[axis]+n-1)/n + (g.above[axis]+n-1)/n
		}
	}
	if images > maxImages {
		return fmt.Errorf("the ghost widths %v and %v reach into %d periodic images of the shape %v, want at most %d",
			g.below, g.above, images, shape, maxImages)
	}
	return nil
}

// String describes the ghosts at the end of a list of arguments.
func (g ghosts) String() string {
	if !g.facesOnly && g.periodic == nil && !slices.ContainsFunc(slices.Concat(g.below, g.above), func(w int) bool { return w != 0 }) {
		return ""
	}
	return fmt.Sprintf(", GhostSides %v %v, Periodic %v, FacesOnly %t", g.below, g.above, g.periodic, g.facesOnly)
}

// pad returns a box with its ghosts.
func (g ghosts) pad(b Box) Box {
	padded := b.clone()
	if b.Len() > 0 {
		for axis := range b.Size {
			padded.Start[axis] -= g.below[axis]
			padded.Size[axis] += g.below[axis] + g.above[axis]
		}
	}
	return padded
}

// faces returns the ghosts that are outside a box on one axis only.
func (g ghosts) faces(b Box) (faces []Box) {
	for axis, start := range b.Start {
		faces = append(faces, b.with(axis, start-g.below[axis], g.below[axis]), b.with(axis, b.end(axis), g.above[axis]))
	}
	return faces
}
