package mtx

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/riffle-go/riffle/blocksparse"
)

// decoder turns a file's lines into entries that count from 0, with those that symmetry implies.
// It takes the text in chunks of whole lines, and may skip those that other ranks take.
type decoder struct {
	lines
	header
	read     int // entry lines so far
	row, col int // of an array's next entry
	triangle int // the sign of row-col off the diagonal, once a symmetric file has shown it
}

// summary is what a decoder needs to know of a chunk that it skips.
type summary struct{ lines, entries, triangle int }

func newDecoder(h header) *decoder {
	return &decoder{lines: lines{number: h.sizeLine}, header: h, row: h.top(0)}
}

func (d *decoder) summarize(chunk []byte) (s summary) {
	scout := decoder{lines: lines{text: chunk}, header: d.header}
	for ; scout.next() == nil; s.entries++ {
		if d.symmetry != general && d.format != array && d.triangle == 0 && scout.triangle == 0 {
			_, _ = scout.parseCoordinate() // decode reports any fault
		}
	}
	s.lines, s.triangle = scout.number, scout.triangle
	return s
}

func (d *decoder) skip(s summary) {
	d.number += s.lines
	d.triangle = cmp.Or(d.triangle, s.triangle)
	d.advance(s.entries)
}

// advance counts some entry lines as read.
func (d *decoder) advance(entries int) {
	if d.read += entries; d.format != array {
		return
	}
	for d.row += entries; d.row >= d.rows && d.read < d.entries; {
		d.col++
		d.row += d.top(d.col) - d.rows
	}
}

// decode appends a chunk's entries.
func (d *decoder) decode(entries []blocksparse.Entry, chunk []byte) ([]blocksparse.Entry, error) {
	parse := d.parseCoordinate
	if d.format == array {
		parse = d.parseArray
	}
	for d.text = chunk; d.next() == nil; d.advance(1) {
		if d.read >= d.entries {
			return nil, d.errorf("there are more entries than the %d that the size line promises", d.entries)
		}
		e, err := parse()
		if err != nil {
			return nil, err
		}
		if d.format == array && isBlank(e.Value) {
			continue
		}
		if entries = append(entries, e); d.symmetry != general && e.Row != e.Col {
			if d.symmetry == skewSymmetric {
				e.Value = 0 - e.Value // unlike -x, this leaves 0 as it is
			}
			entries = append(entries, blocksparse.Entry{Row: e.Col, Col: e.Row, Value: e.Value})
		}
	}
	return entries, nil
}

// finish checks that the file may end here.
func (d *decoder) finish() error {
	if d.read < d.entries {
		return d.errorf("the file ends after %d entries, but its size line promises %d", d.read, d.entries)
	}
	return nil
}

// isBlank reports whether a value is what an absent entry stands for, which -0 is not.
func isBlank(value float64) bool { return math.Float64bits(value) == 0 }

func (d *decoder) parseArray() (e blocksparse.Entry, err error) {
	value, ok := d.plainValue(d.line)
	switch {
	case ok:
	case d.split() != 1:
		err = d.unexpected("one value")
	default:
		value, err = d.parseValue(d.line)
	}
	return blocksparse.Entry{Row: d.row, Col: d.col, Value: value}, err
}

func (d *decoder) parseCoordinate() (e blocksparse.Entry, err error) {
	e, ok := d.plainCoordinate()
	if !ok {
		e, err = d.anyCoordinate()
	}
	if err != nil || d.symmetry == general {
		return e, err
	}
	row, col := e.Row, e.Col
	// Mirroring a file that has both triangles would double them.
	triangle := cmp.Compare(row, col)
	switch d.triangle = cmp.Or(d.triangle, triangle); {
	case triangle*d.triangle < 0:
		return e, d.errorf("entry (%d, %d) is across the diagonal from earlier ones; a %s file holds one triangle, so call this one general", row+1, col+1, d.symmetry)
	case triangle == 0 && d.symmetry == skewSymmetric && e.Value != 0:
		return e, d.errorf("entry (%d, %[1]d) is %v, but a skew-symmetric matrix has 0 there", row+1, e.Value)
	}
	return e, nil
}

func (d *decoder) anyCoordinate() (e blocksparse.Entry, err error) {
	switch fields := d.split(); {
	case d.field == pattern && fields != 2:
		return e, d.unexpected("a row and a column")
	case d.field == pattern:
		e.Value = 1
	case fields != 3:
		return e, d.unexpected("a row, a column and a value")
	default:
		e.Value, err = d.parseValue(d.fields[2])
	}
	row, rowErr := d.parseIndex("row", d.fields[0], d.rows)
	col, colErr := d.parseIndex("column", d.fields[1], d.cols)
	e.Row, e.Col = row, col
	return e, cmp.Or(rowErr, colErr, err)
}

func (d *decoder) parseIndex(name string, text []byte, most int) (int, error) {
	index, err := strconv.Atoi(string(text))
	if err != nil || index < 1 || index > most {
		return 0, d.errorf("the %s is %.40q, want a whole number from 1 to %d", name, text, most)
	}
	return index - 1, nil
}

// printedNaN matches what C's printf writes, which may have a sign and a payload.
var printedNaN = regexp.MustCompile(`(?i)^[+-]?nan(\(\w*\))?$`)

func (d *decoder) parseValue(text []byte) (float64, error) {
	value, err := strconv.ParseFloat(string(withExponentE(text)), 64)
	if err != nil && printedNaN.Match(text) {
		value, err = math.NaN(), nil
	}
	switch {
	case err != nil || bytes.IndexByte(text, '_') >= 0:
		return 0, d.errorf("the value is %.40q, want a number such as -1.5e-3 that fits a float64", text)
	case !d.admits(value):
		return 0, d.errorf("the value is %.40q, but the banner says integer", text)
	}
	return value, nil
}

// withExponentE rewrites Fortran's exponents, which have a D or, at three digits, no letter: 1.5D+03, 1.5-300.
func withExponentE(text []byte) []byte {
	for i, c := range text {
		switch {
		case c == 'D' || c == 'd':
			return slices.Concat(text[:i], []byte("e"), text[i+1:])
		case (c == '+' || c == '-') && len(text)-i == 4 && bytes.IndexByte(text[:i], '.') >= 0:
			return slices.Concat(text[:i], []byte("e"), text[i:])
		case c > '9':
			return text
		}
	}
	return text
}
