// Package hexmesh gives the nodes of a conforming hexahedral mesh the global ids that package gs takes.
package hexmesh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/grid"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/world"
	"github.com/riffle-go/riffle/npy"
)

// Mesh is a whole mesh.
type Mesh struct {
	Vertices [][3]float64
	Hexes    []Hex
}

// Box returns the unit cube, cut into nx by ny by nz elements with x fastest.
func Box(nx, ny, nz int) (m Mesh) {
	row, plane := int64(nx+1), int64(nx+1)*int64(ny+1)
	for z := range nz + 1 {
		for y := range ny + 1 {
			for x := range nx + 1 {
				if v := int64(len(m.Vertices)); x < nx && y < ny && z < nz {
					top := v + plane
					m.Hexes = append(m.Hexes, Hex{v, v + 1, v + row + 1, v + row, top, top + 1, top + row + 1, top + row})
				}
				m.Vertices = append(m.Vertices, [3]float64{float64(x) / float64(nx), float64(y) / float64(ny), float64(z) / float64(nz)})
			}
		}
	}
	return m
}

// Read gives every rank the mesh in two .npy files: float64 of shape (vertices, 3), and int64 of shape (elements, 8).
// It is collective.
func Read(c *riffle.Comm, verticesPath, hexesPath string) (m Mesh, err error) {
	defer engine.OneShot((*world.Comm)(c), world.HexmeshRead, nil).End()
	coordinates, err := readRows[float64](c, verticesPath, 3)
	if err != nil {
		return Mesh{}, err
	}
	corners, err := readRows[int64](c, hexesPath, 8)
	if err != nil {
		return Mesh{}, err
	}
	for row := range slices.Chunk(coordinates, 3) {
		m.Vertices = append(m.Vertices, [3]float64(row))
	}
	for row := range slices.Chunk(corners, 8) {
		m.Hexes = append(m.Hexes, Hex(row))
	}
	return m, nil
}

// readRows reads a matrix on rank 0, and broadcasts it.
func readRows[T npy.Element](c *riffle.Comm, path string, columns int) (values []T, err error) {
	f, err := npy.Open(c, path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	shape := f.Header().Shape
	if len(shape) != 2 || shape[1] != columns {
		return nil, fmt.Errorf("hexmesh.Read: %s has shape %v, want rows of %d", path, shape, columns)
	}
	box := grid.Box{Start: []int{0, 0}, Size: []int{0, columns}}
	if c.Rank() == 0 {
		box.Size = shape
	}
	layout, err := grid.FromBox(c, shape, box)
	if err != nil {
		return nil, err
	}
	values = make([]T, shape[0]*columns)
	if err := npy.Read(f, layout, values[:layout.Len()]); err != nil {
		return nil, err
	}
	return values, riffle.Broadcast(c, values, 0)
}
