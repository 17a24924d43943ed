package mtx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/riffle-go/riffle/internal/world"
)

// The words of a banner that change how a file is read.
const (
	array         = "array"
	integer       = "integer"
	pattern       = "pattern"
	general       = "general"
	skewSymmetric = "skew-symmetric"
)

const bannerForm = `a banner such as "%%MatrixMarket matrix coordinate real general"`

// header is a file's banner and size line.
type header struct {
	format, field, symmetry string
	rows, cols              int
	entries                 int // the lines that follow
	sizeLine                int // its number
}

// share gives every rank the header that rank 0 has.
func (h *header) share(c *world.Comm) error {
	var own []byte
	if c.Rank() == 0 {
		own = fmt.Appendln(nil, h.format, h.field, h.symmetry, h.rows, h.cols, h.entries, h.sizeLine)
	}
	text, err := c.Concatenate(world.Signature{Verb: world.MtxRead}, own)
	if err == nil {
		_, err = fmt.Sscan(string(text), &h.format, &h.field, &h.symmetry, &h.rows, &h.cols, &h.entries, &h.sizeLine)
	}
	return err
}

func readHeader(l *lines) (h header, err error) {
	if err := h.readBanner(l); err != nil {
		return h, err
	}
	if err := l.next(); errors.Is(err, io.EOF) {
		return h, l.errorf("the file ends before its size line")
	} else if err != nil {
		return h, err
	}
	h.sizeLine = l.number
	return h, h.parseSize(l)
}

func (h *header) readBanner(l *lines) error {
	switch err := l.nextText(); {
	case errors.Is(err, io.EOF):
		return l.errorf("the file is empty, want %s", bannerForm)
	case err != nil:
		return err
	case l.split() < 5 || !isBanner(string(l.fields[0])):
		return l.unexpected(bannerForm)
	case len(l.fields) > 5:
		return l.errorf("the banner goes on with %.40q, want a line feed after its five words", l.fields[5])
	}
	var err error
	word := func(at int, name string, allowed ...string) string {
		text := strings.ToLower(string(l.fields[at]))
		if !slices.Contains(allowed, text) {
			err = cmp.Or(err, l.errorf("the %s is %.40q, want %s", name, text, strings.Join(allowed, " or ")))
		}
		return text
	}
	word(1, "object", "matrix")
	h.format = word(2, "format", "coordinate", array)
	h.field = word(3, "field", "real", "double", integer, "unsigned-"+integer, pattern)
	h.field = strings.TrimPrefix(h.field, "unsigned-")
	h.symmetry = word(4, "symmetry", general, "symmetric", skewSymmetric)
	if err == nil && h.field == pattern && (h.format == array || h.symmetry == skewSymmetric) {
		return l.errorf("a pattern must be in coordinate format, and general or symmetric")
	}
	return err
}

// isBanner also takes one percent sign, which is what printf makes of two.
func isBanner(word string) bool {
	return strings.EqualFold(word, "%%MatrixMarket") || strings.EqualFold(word, "%MatrixMarket")
}

func (h *header) parseSize(l *lines) error {
	sizes, form := []*int{&h.rows, &h.cols, &h.entries}, "the numbers of rows, columns and entries"
	if h.format == array {
		sizes, form = sizes[:2], "the numbers of rows and columns"
	}
	if l.split() != len(sizes) {
		return l.unexpected(form)
	}
	for i, size := range sizes {
		var err error
		if *size, err = strconv.Atoi(string(l.fields[i])); err != nil || *size < 0 {
			return l.errorf("a size is %.40q, want a whole number from 0 to %d", l.fields[i], math.MaxInt)
		}
	}
	switch {
	case h.symmetry != general && h.rows != h.cols:
		return l.errorf("the matrix is %d x %d, but a %s one must be square", h.rows, h.cols, h.symmetry)
	case h.format != array:
	case h.rows > 0 && h.cols > math.MaxInt/2/h.rows:
		return l.errorf("an array of %d x %d has more entries than a file can hold", h.rows, h.cols)
	case h.symmetry == general:
		h.entries = h.rows * h.cols
	default:
		height := h.rows - h.top(0)
		h.entries = height * (height + 1) / 2
	}
	return nil
}

// top returns the first row that an array file holds of a column.
func (h *header) top(col int) int {
	switch h.symmetry {
	case general:
		return 0
	case skewSymmetric:
		return col + 1
	default:
		return col
	}
}
