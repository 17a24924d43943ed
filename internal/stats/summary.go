package stats

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/riffle-go/riffle/internal/world"
)

// Figures are what is compared between ranks.
type Figures struct {
	Plans      int64 // how many were made
	Neighbours int64
	Counts
}

func (f *Figures) combine(g *Figures, by func(a, b int64) int64) {
	f.Plans, f.Neighbours = by(f.Plans, g.Plans), by(f.Neighbours, g.Neighbours)
	f.Counts.combine(&g.Counts, by)
}

// Spread is how the figures of a plan, or of all plans of one name, vary over ranks.
type Spread struct {
	Name   string
	Method string // "mixed" if there were several, and empty if nothing was exchanged
	Ranks  int    // that have the name; the figures are over these
	// Each figure has its own minimum and maximum, so Min and Max need not be any one rank's. Mean is rounded.
	Min, Mean, Max, Total Figures
}

// Summary has a Spread for each name, in order of name.
type Summary []Spread

// Alone returns the spread over one rank.
func Alone(name, method string, f Figures) Spread { return Spread{name, method, 1, f, f, f, f} }

// Totals returns what this rank has measured, by name.
func (m *Meter) Totals() (s Summary) {
	if m == nil {
		return nil
	}
	for _, a := range m.totals {
		s = append(s, Alone(a.Name, a.Method, Figures{a.Plans, int64(len(a.Peers)), a.Counts}))
	}
	return s
}

// Merge returns the ranks' spreads, with those of one name made into one. It is collective.
func Merge(c *world.Comm, verb world.Verb, own Summary) (Summary, error) {
	t := c.Open(world.Signature{Verb: verb})
	all := decode(t.Combine(own.merged().encode(nil), func(out, a, b []byte) []byte {
		return append(decode(a), decode(b)...).merged().encode(out)
	}))
	if err := t.Close(); err != nil {
		return nil, err
	}
	for i := range all {
		s, ranks := &all[i], int64(all[i].Ranks)
		s.Mean.combine(&s.Total, func(_, total int64) int64 { return (total + ranks/2) / ranks })
	}
	return all, nil
}

// merged leaves the means unset.
func (s Summary) merged() (merged Summary) {
	slices.SortFunc(s, func(a, b Spread) int { return strings.Compare(a.Name, b.Name) })
	for _, next := range s {
		if len(merged) == 0 || merged[len(merged)-1].Name != next.Name {
			merged = append(merged, next)
			continue
		}
		last := &merged[len(merged)-1]
		last.Method, last.Ranks = mergeMethods(last.Method, next.Method), last.Ranks+next.Ranks
		last.Min.combine(&next.Min, func(a, b int64) int64 { return min(a, b) })
		last.Max.combine(&next.Max, func(a, b int64) int64 { return max(a, b) })
		last.Total.combine(&next.Total, sum)
	}
	return merged
}

func (s Summary) encode(out []byte) []byte {
	text, _ := json.Marshal(s) // it holds only integers and text
	return append(out, text...)
}

// decode returns nothing for what a failed world leaves.
func decode(text []byte) (s Summary) {
	_ = json.Unmarshal(text, &s)
	return s
}

// Find returns the spread of a name, and whether there is one.
func (s Summary) Find(name string) (Spread, bool) {
	i, found := slices.BinarySearchFunc(s, name, func(s Spread, name string) int { return cmp.Compare(s.Name, name) })
	if !found {
		return Spread{}, false
	}
	return s[i], true
}
