package mtx

import (
	"bytes"
	"fmt"
	"io"
	"slices"
)

// lines cuts text into lines, and counts them for errors.
type lines struct {
	text   []byte                 // whole lines that are still to come
	more   func() ([]byte, error) // gives further ones, unless it is nil
	number int
	line   []byte   // without the space around it
	fields [][]byte // once it is split
}

// nextText moves to the next line that is not blank. It returns io.EOF if there is none.
func (l *lines) nextText() (err error) {
	for {
		if len(l.text) == 0 && l.more != nil {
			if l.text, err = l.more(); err != nil {
				return err
			}
		}
		if len(l.text) == 0 {
			return io.EOF
		}
		l.number++
		if end := bytes.IndexByte(l.text, '\n'); end >= 0 {
			l.line, l.text = l.text[:end], l.text[end+1:]
		} else {
			l.line, l.text = l.text, nil
		}
		if l.line = bytes.TrimSpace(l.line); len(l.line) > 0 {
			return nil
		}
	}
}

// next also passes over comments.
func (l *lines) next() error {
	for {
		if err := l.nextText(); err != nil || l.line[0] != '%' {
			return err
		}
	}
}

// split sets the line's fields, and returns how many it has.
func (l *lines) split() int {
	l.fields = slices.AppendSeq(l.fields[:0], bytes.FieldsSeq(l.line))
	return len(l.fields)
}

func (l *lines) errorf(format string, args ...any) error {
	return atLine(max(1, l.number), fmt.Errorf(format, args...))
}

func atLine(number int, err error) error { return fmt.Errorf("line %d: %w", number, err) }

// unexpected says that the line, which is split, is not of the form that is due.
func (l *lines) unexpected(want string) error {
	return l.errorf("found %.60q, want %s", bytes.Join(l.fields, []byte(" ")), want)
}
