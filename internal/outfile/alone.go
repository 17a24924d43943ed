package outfile

import (
	"cmp"
	"io"
	"os"
)

// WriteAlone is [Write] for one process that needs no other, and so works after the world has failed.
func WriteAlone(path string, fill func(io.Writer) error) error {
	t, err := locate(path)
	if err != nil {
		return describe(path, err)
	}
	f := &File{path: path, stream: t.temp == ""}
	var nameless *os.File // open until it has a name
	if !f.stream {
		defer func() { _ = os.Remove(t.temp) }()
		candidate, card := createNameless(t.dir(), t.mode())
		defer func() { _ = candidate.Close() }()
		if f.file = openNameless(card); f.file != nil {
			nameless = candidate
		}
	}
	if nameless == nil {
		if f.file, err = t.create(0); err != nil {
			return describe(path, err)
		}
	}
	if err = cmp.Or(fill(f.file), f.finish(t, false)); err == nil && !f.stream {
		err = t.publish(nameless)
	}
	return describe(path, err)
}
