package mtx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mostLineBytes is far above the format's 1024, which files do not keep to.
const mostLineBytes = 1 << 20

func compressed(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

// source is a file's header, and the text that follows it.
type source struct {
	header
	file  *os.File
	text  *bufio.Reader
	lines int // read so far
	ended bool
}

func (s *source) open(path string) (err error) {
	if s.file, err = os.Open(path); err != nil {
		return errors.Unwrap(err)
	}
	text := io.Reader(bufio.NewReaderSize(s.file, 64<<10))
	if compressed(path) {
		if text, err = gzip.NewReader(text); err != nil {
			return fmt.Errorf("its name ends in .gz, but it does not unpack: %w", err)
		}
	}
	return s.start(text)
}

func (s *source) start(r io.Reader) (err error) {
	s.text = bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), mostLineBytes)
	s.header, err = readHeader(&lines{more: func() ([]byte, error) { return s.appendLines(nil, 0) }})
	return err
}

// appendLines appends some bytes of text, and then the rest of the line that they end in.
func (s *source) appendLines(b []byte, n int) (_ []byte, err error) {
	start := len(b)
	for b = slices.Grow(b, n); err == nil && len(b) < start+n && !s.ended; {
		var read int
		read, err = s.text.Read(b[len(b) : start+n])
		b = b[:len(b)+read]
	}
	if err == nil && !s.ended {
		var rest []byte
		rest, err = s.text.ReadSlice('\n')
		b = append(b, rest...)
	}
	switch s.lines += bytes.Count(b[start:], []byte{'\n'}); {
	case errors.Is(err, io.EOF):
		s.ended = true
	case errors.Is(err, bufio.ErrBufferFull):
		return nil, atLine(s.lines+1, fmt.Errorf("it is over %d bytes long", mostLineBytes))
	case err != nil:
		return nil, atLine(s.lines+1, err)
	}
	return b, nil
}

func (s *source) close() { _ = s.file.Close() }
