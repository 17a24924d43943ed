package npy

import "github.com/riffle-go/riffle/internal/engine"

// Option trails a call that reads or writes.
type Option func(*settings)

type settings struct {
	progress func(float64)
	sync     bool
	limits   limits
	refused  error // for the ranks to agree on
}

// Progress has report called every few MiB with the fraction of this rank's work that is done.
// Each rank chooses whether to pass it.
func Progress(report func(fraction float64)) Option {
	return func(s *settings) { s.progress = report }
}

// Sync makes a write wait for the disk before the file appears, so that not even a power cut leaves less than
// the old file or the new one. All ranks pass it, or none. Reads ignore it.
func Sync() Option {
	return func(s *settings) { s.sync = true }
}

func settle(options []Option) settings {
	s := settings{limits: defaultLimits}
	s.refused = engine.Apply(&s, options)
	return s
}

func (s settings) report(done, total int) {
	if s.progress != nil {
		s.progress(float64(done) / float64(total))
	}
}
