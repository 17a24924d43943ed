package route

import (
	"fmt"
	"math"
	"slices"
)

func checkIDs(ids []int, items int) error {
	if len(ids) != items {
		return fmt.Errorf("there are %d DestIDs, want one for each of the %d destRanks", len(ids), items)
	}
	return checkRange("DestIDs", ids, math.MaxInt)
}

// checkRange returns an error unless all values are from 0 up to, but not including, end.
func checkRange[T int | int64](name string, values []T, end T) error {
	if uint64(union(values)) < uint64(end) {
		return nil
	}
	i := slices.IndexFunc(values, func(v T) bool { return uint64(v) >= uint64(end) })
	switch {
	case i < 0:
		return nil
	case end == 0:
		return fmt.Errorf("%s[%d] is %d, but there are none to choose from", name, i, values[i])
	default:
		return fmt.Errorf("%s[%d] is %d, want 0 to %d", name, i, values[i], end-1)
	}
}

// union returns the bits that any of values has.
func union[T int | int64](values []T) (all T) {
	for ; len(values) >= 4; values = values[4:] {
		all |= values[0] | values[1] | values[2] | values[3]
	}
	for _, v := range values {
		all |= v
	}
	return all
}
