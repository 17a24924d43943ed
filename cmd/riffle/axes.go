package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// axisList is the value of --axes, or nil without one. It parses itself because kong
// takes a negative number in a list for a flag.
type axisList []int

// UnmarshalText is called by kong.
func (l *axisList) UnmarshalText(text []byte) error {
	*l = nil
	for field := range strings.SplitSeq(string(text), ",") {
		axis, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil {
			return fmt.Errorf("the value is %q, want integers between commas, such as 2,0,1", text)
		}
		*l = append(*l, axis)
	}
	return nil
}

// permutation applies numpy.transpose's rules for an array of n axes.
func (l axisList) permutation(n int) ([]int, error) {
	if l != nil && len(l) != n {
		return nil, fmt.Errorf("--axes names %d axes, but the array has %d", len(l), n)
	}
	var axes []int
	for i := range n {
		axis := n - 1 - i
		if l != nil {
			axis = l[i]
		}
		if axis < -n || axis >= n {
			return nil, fmt.Errorf("--axes names axis %d, want %d to %d", axis, -n, n-1)
		}
		if axis = (axis + n) % n; slices.Contains(axes, axis) {
			return nil, fmt.Errorf("--axes names axis %d twice", axis)
		}
		axes = append(axes, axis)
	}
	return axes, nil
}
