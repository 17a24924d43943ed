package mtx

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/riffle-go/riffle/blocksparse"
)

const banner = "%%MatrixMarket matrix "

// decode gives chunks of a line or two to two decoders in turn, each of which skips the other's.
func decode(text string) (h header, entries []blocksparse.Entry, err error) {
	var s source
	if err := s.start(strings.NewReader(text)); err != nil {
		return h, nil, err
	}
	d, other := newDecoder(s.header), newDecoder(s.header)
	for ; err == nil && !s.ended; d, other = other, d {
		var chunk []byte
		if chunk, err = s.appendLines(nil, 3); err == nil {
			other.skip(d.summarize(chunk))
			entries, err = d.decode(entries, chunk)
		}
	}
	return s.header, entries, cmp.Or(err, d.finish())
}

var good = []struct {
	text string
	want []float64 // row-major
}{
	{banner + "coordinate real general\n2 3 3\n1 3 1.5\n2 1 -2e1\n1 3 1", []float64{0, 0, 2.5, -20, 0, 0}},
	{"\ufeff\r\n%%matrixmarket MATRIX Coordinate REAL General \r\n% caf\xe9\r\n\r\n  1\t2  2\r\n\r\n 1  1  +.5D+01 \r\n%\r\n1 2 2.5d-1\r\n\r\n", []float64{5, 0.25}},
	{banner + "coordinate double general\n1 3 3\n1 1 0.5-300\n1 2 -1.0E+100\n1 3 -100\n", []float64{0.5e-300, -1e100, -100}},
	{banner + "coordinate integer symmetric\n2 2 2\n1 1 3\n2 1 -4\n", []float64{3, -4, -4, 0}},
	{banner + "coordinate real symmetric\n2 2 1\n1 2 7\n", []float64{0, 7, 7, 0}},
	{banner + "coordinate real skew-symmetric\n2 2 1\n2 1 7\n", []float64{0, -7, 7, 0}},
	{banner + "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", []float64{0, 1, 1, 1}},
	{banner + "coordinate unsigned-integer general\n1 1 1\n1 1 3\n", []float64{3}},
	{banner[1:] + "coordinate pattern general\n1 1 1\n1 1\n", []float64{1}},
	{banner + "coordinate real general\n0 0 0\n", nil},
	{banner + "array real general\n2 3\n1\n2\n3\n0\n5\n6\n", []float64{1, 3, 5, 2, 0, 6}},
	{banner + "array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", []float64{1, 2, 3, 2, 4, 5, 3, 5, 6}},
	{banner + "array real skew-symmetric\n3 3\n1\n2\n3\n", []float64{0, -1, -2, 1, 0, -3, 2, 3, 0}},
	{banner + "array real skew-symmetric\n0 0\n", nil},
}

func TestDecode(t *testing.T) {
	for _, k := range good {
		d, entries, err := decode(k.text)
		got := make([]float64, d.rows*d.cols)
		for _, e := range entries {
			got[e.Row*d.cols+e.Col] += e.Value
		}
		if err != nil || !slices.Equal(got, k.want) {
			t.Errorf("%q gives %v and %v, want %v", k.text, got, err, k.want)
		}
	}
}

func TestNaNAsCPrintsIt(t *testing.T) {
	for _, text := range []string{"nan", "NaN", "-nan", "+NAN", "-nan(ind)", "nan(0x8000)"} {
		if _, entries, err := decode(twoByTwo + "1 1 " + text); err != nil || !math.IsNaN(entries[0].Value) {
			t.Errorf("%s gives %v and %v", text, entries, err)
		}
	}
}

const twoByTwo = banner + "coordinate real general\n2 2 1\n"

var bad = map[string]string{
	"":                                                               "line 1: the file is empty",
	"1 1 1\n":                                                        `line 1: found "1 1 1", want a banner`,
	banner + "coordinate complex general\n":                          `line 1: the field is "complex", want real or`,
	banner + "coordinate real hermitian\n":                           `line 1: the symmetry is "hermitian"`,
	banner + "array real general\r1 1\r1\r":                          "line 1: the banner goes on with \"1\", want a line feed",
	banner + "array pattern general\n":                               "line 1: a pattern must be in coordinate format",
	banner + "array real general\n%\n":                               "line 2: the file ends before its size line",
	banner + "array real general\n1 1 1\n":                           "line 2: found \"1 1 1\", want the numbers of rows and columns",
	banner + "array real general\n1 -1\n":                            `line 2: a size is "-1"`,
	banner + "array real general\n9999999999 9999999999\n":           "line 2: an array of 9999999999 x 9999999999",
	banner + "array real symmetric\n1 2\n":                           "line 2: the matrix is 1 x 2, but a symmetric one must be square",
	banner + "array integer general\n1 1\n1.5\n":                     `line 3: the value is "1.5", but the banner says integer`,
	banner + "coordinate real general\n1 1 999999999999999\n1 1 1\n": "line 3: the file ends after 1 entries, but its size line promises 999999999999999",
	banner + "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n":      "line 4: entry (1, 2) is across the diagonal",
	banner + "coordinate real skew-symmetric\n2 2 1\n2 2 1\n":        "line 3: entry (2, 2) is 1, but",
	twoByTwo + "1 1 1\n\n2 2 2\n":                                    "line 5: there are more entries than the 1",
	twoByTwo + "0 1 1\n":                                             `line 3: the row is "0", want a whole number from 1 to 2`,
	twoByTwo + "1 3 1\n":                                             `line 3: the column is "3"`,
	twoByTwo + "1 1\n":                                               "line 3: found \"1 1\", want a row, a column and a value",
	twoByTwo + "1 1 1 0\n":                                           "line 3: found",
	twoByTwo + "1 1 1,5\n":                                           `line 3: the value is "1,5"`,
	twoByTwo + "1 1 nano\n":                                          `line 3: the value is "nano"`,
	banner + "array integer general\n1 1\ninf\n":                     `line 3: the value is "inf", but the banner says integer`,
	twoByTwo + "1 1 1_0\n":                                           `line 3: the value is "1_0"`,
	twoByTwo + "1 1 1e999\n":                                         `line 3: the value is "1e999"`,
}

func TestDecodeNamesTheLine(t *testing.T) {
	check := func(text, want string) {
		if _, _, err := decode(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
	for text, want := range bad {
		check(text, want)
	}
	check(twoByTwo+strings.Repeat("1", 2*mostLineBytes), "line 3: it is over")
}

func FuzzDecode(f *testing.F) {
	for _, k := range good {
		f.Add(k.text)
	}
	for text := range bad {
		f.Add(text)
	}
	oneLine := regexp.MustCompile(`^line \d+: [^\n]+$`)
	f.Fuzz(func(t *testing.T, text string) {
		d, entries, err := decode(text)
		if err != nil && !oneLine.MatchString(err.Error()) {
			t.Errorf("the error is %q", err)
		}
		for _, e := range entries {
			if e.Row < 0 || e.Row >= d.rows || e.Col < 0 || e.Col >= d.cols {
				t.Errorf("%v is outside %d x %d", e, d.rows, d.cols)
			}
		}
	})
}
