package riffle

import (
	"fmt"
	"io"
	"os"

	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/trace"
	"github.com/riffle-go/riffle/internal/transport/mpi"
	"github.com/riffle-go/riffle/internal/world"
)

const (
	statsVar = "RIFFLE_STATS"
	traceVar = "RIFFLE_TRACE"
)

// watch is what the environment wants to know about one world.
type watch struct {
	stats   bool
	summary io.Writer    // nil if nothing may be printed
	trace   *trace.Trace // nil if there is none
}

func newWatch(summary io.Writer) (*watch, error) {
	w := &watch{summary: summary}
	switch setting := os.Getenv(statsVar); setting {
	case "on", "1":
		w.stats = true
	case "", "off", "0":
	default:
		return nil, fmt.Errorf("%s is %q, want on or off", statsVar, setting)
	}
	if path := os.Getenv(traceVar); path != "" {
		w.trace = trace.New(path)
	}
	return w, nil
}

// serve runs one rank's function.
func (w *watch) serve(core *world.Comm, fn func(*Comm) error) error {
	c := (*Comm)(core)
	if w.trace != nil {
		sink, err := w.trace.Join(core, world.Trace)
		if err != nil {
			return fmt.Errorf("%s: %w", traceVar, err)
		}
		meter := stats.On(core)
		meter.Sink = sink
		defer meter.Abandon()
	}
	if w.stats || w.trace != nil {
		MeasureAll(c)
	}
	if err := fn(c); err != nil || !w.stats || w.summary == nil {
		return err
	}
	summary, err := Summarize(c)
	if err == nil && c.Rank() == 0 {
		_, err = fmt.Fprint(w.summary, summary)
	}
	return err
}

// finishJob completes the trace of a job whose ranks have all returned, and reports whether it could.
// Every process takes part, since a launcher may have given only some of them the variable.
func (w *watch) finishJob(job mpi.Job) bool {
	together := func(err error) bool {
		failed := job.Finish(err != nil)
		if failed == job.Rank() {
			report(err)
		}
		return failed < 0
	}
	return job.Finish(w.trace != nil) < 0 || together(w.trace.Close()) && together(w.trace.Finish())
}
