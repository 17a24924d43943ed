package stats

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// String returns a table for each name.
func (s Summary) String() string {
	tables := make([]string, len(s))
	for i, spread := range s {
		tables[i] = spread.String()
	}
	return strings.Join(tables, "\n")
}

// String returns a table, without the figures that are zero on every rank.
func (s Spread) String() string {
	var b strings.Builder
	name := s.Name
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		name = strconv.Quote(name)
	}
	fmt.Fprintf(&b, "%s: %d rank", name, s.Ranks)
	if s.Ranks != 1 {
		b.WriteString("s")
	}
	if s.Method != "" {
		b.WriteString(", method " + s.Method)
	}
	const line = "  %-16s %10s %10s %10s\n"
	fmt.Fprintf(&b, "\n"+line, "", "min", "mean", "max")
	least, total, most := s.Min.rows(), s.Total.rows(), s.Max.rows()
	for i, r := range most {
		if r.value != 0 {
			fmt.Fprintf(&b, line, r.label, r.format(least[i].value), r.format(total[i].value/float64(s.Ranks)), r.format(r.value))
		}
	}
	return b.String()
}

type row struct {
	label  string
	value  float64
	format func(float64) string
}

func (f *Figures) rows() []row {
	rows := []row{
		{"plans", float64(f.Plans), formatCount},
		{"calls", float64(f.Calls), formatCount},
		{"neighbours", float64(f.Neighbours), formatCount},
		{"sent", float64(f.Sent), FormatBytes},
		{"received", float64(f.Received), FormatBytes},
		{"kept", float64(f.Kept), FormatBytes},
		{"packed", float64(f.Packed), FormatBytes},
		{"compressed", float64(f.Compressed), FormatBytes},
		{"messages", float64(f.Messages), formatCount},
		{"set-up messages", float64(f.SetUpMessages), formatCount},
	}
	for p := range Phases {
		rows = append(rows, row{p.String(), float64(*Time(&f.Counts, p)), func(ns float64) string { return Brief(time.Duration(ns)).String() }})
	}
	return rows
}

func formatCount(n float64) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", n), ".0") }

// FormatBytes gives a size to three digits, in powers of 1000.
func FormatBytes(n float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}
	for ; n >= 999.5; n /= 1000 {
		units = units[1:]
	}
	return fmt.Sprintf("%.3g %s", n, units[0])
}

// Brief rounds a duration to three digits.
func Brief(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d >= 1000*unit {
		unit *= 10
	}
	return d.Round(unit)
}
