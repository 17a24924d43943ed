package mtx

import (
	"bytes"
	"math"
	"strconv"

	"github.com/riffle-go/riffle/blocksparse"
)

// Nearly every line is plain: unsigned indices, spaces or tabs, and a number as C prints it. These functions take
// such a line without splitting it. They leave all others, and so every error, to the general ones.

func (d *decoder) plainCoordinate() (e blocksparse.Entry, ok bool) {
	row, rest := plainIndex(d.line)
	col, rest := plainIndex(rest)
	if e.Value, ok = 1, len(rest) == 0; d.field != pattern {
		e.Value, ok = d.plainValue(rest)
	}
	e.Row, e.Col = row-1, col-1
	return e, ok && row >= 1 && row <= d.rows && col >= 1 && col <= d.cols
}

// plainIndex returns the number that text starts with, or 0, and the next field.
func plainIndex(text []byte) (index int, rest []byte) {
	const mostDigits = 9 * strconv.IntSize / 32
	digits := 0
	for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
		index = 10*index + int(text[digits]-'0')
	}
	end := digits
	for end < len(text) && (text[end] == ' ' || text[end] == '\t') {
		end++
	}
	if digits > mostDigits || end == digits && end < len(text) {
		return 0, nil
	}
	return index, text[end:]
}

func (d *decoder) plainValue(text []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil && bytes.IndexByte(text, '_') < 0 && d.admits(value)
}

// admits reports whether the file's field has a value.
func (h *header) admits(value float64) bool {
	return h.field != integer || value == math.Trunc(value) && !math.IsInf(value, 0)
}
