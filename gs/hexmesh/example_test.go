package hexmesh_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/riffle-go/riffle/gs/hexmesh"
)

// Two elements of order 2 have 27 nodes each, and share the 9 on one face.
func ExampleIDs() {
	mesh := hexmesh.Box(2, 1, 1)
	ids, err := hexmesh.IDs(mesh.Hexes, int64(len(mesh.Vertices)), 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(ids), "nodes,", len(slices.Compact(slices.Sorted(slices.Values(ids)))), "distinct")
	// Output: 54 nodes, 45 distinct
}
