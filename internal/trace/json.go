package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/riffle-go/riffle/internal/stats"
)

// jsonFormat is the Trace Event format's array, whose closing bracket is optional. A rank is a process, and
// calls that overlap go on different threads of it, since the events of one thread must nest.
var jsonFormat = format{
	header:  "[\n",
	trailer: `{"ph":"M","ts":0,"pid":1,"tid":1,"name":"process_sort_index","args":{"sort_index":0}}` + "\n]\n", // it needs no comma
	sink:    newJSONSink,
}

const (
	// leastSlice is the shortest stretch of a phase that gets an event. A call's own event has its full times.
	leastSlice = 2 * time.Microsecond
	// inset keeps a phase strictly within its call and apart from the next, however a viewer rounds.
	inset = 2 * time.Nanosecond
)

// event has its texts last, since some versions of Perfetto cannot skip an escape on their way to ph and ts.
type event[A any] struct {
	Kind     string  `json:"ph"`
	Time     float64 `json:"ts"`
	Duration float64 `json:"dur,omitempty"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	Category string  `json:"cat,omitempty"`
	Name     string  `json:"name"`
	Args     *A      `json:"args,omitempty"`
}

type nameArgs struct {
	Name string `json:"name"`
}

type orderArgs struct {
	Index int `json:"sort_index"`
}

type memoryArgs struct {
	Bytes int64 `json:"bytes"`
}

type callArgs struct {
	Call     string  `json:"call"`
	Method   string  `json:"method,omitempty"`
	Peers    int     `json:"peers,omitempty"`
	Sent     int64   `json:"sent_bytes,omitempty"`
	Received int64   `json:"received_bytes,omitempty"`
	Kept     int64   `json:"kept_bytes,omitempty"`
	Buffers  int     `json:"buffer_bytes,omitempty"`
	Messages int64   `json:"messages,omitempty"`
	SetUp    float64 `json:"setup_us,omitempty"`
	Pack     float64 `json:"pack_us,omitempty"`
	Copy     float64 `json:"copy_us,omitempty"`
	Wait     float64 `json:"wait_us,omitempty"`
	Unpack   float64 `json:"unpack_us,omitempty"`
	Compute  float64 `json:"compute_us,omitempty"`
}

type jsonSink struct {
	*rank
	buffer   bytes.Buffer
	encoder  *json.Encoder
	tracks   int   // that have been named
	resident int64 // as last recorded
}

func newJSONSink(r *rank) stats.Sink {
	s := &jsonSink{rank: r}
	s.encoder = json.NewEncoder(&s.buffer)
	s.encoder.SetEscapeHTML(false)
	emit(s, 0, event[nameArgs]{Kind: "M", Name: "process_name", Args: &nameArgs{fmt.Sprint("rank ", r.id)}})
	if r.id > 0 { // rank 0's is the trailer
		emit(s, 0, event[orderArgs]{Kind: "M", Name: "process_sort_index", Args: &orderArgs{r.id}})
	}
	return s
}

// emit counts ids from 1, since viewers take 0 for the idle process, and gives no two threads the same.
func emit[A any](s *jsonSink, track int, e event[A]) {
	e.Process, e.Thread = s.id+1, track*s.ranks+s.id+1
	s.buffer.Reset()
	_ = s.encoder.Encode(&e) // its numbers are finite
	s.buffer.Truncate(s.buffer.Len() - 1)
	s.buffer.WriteString(",\n")
	s.add(s.buffer.Bytes())
}

// Spent implements [stats.Sink].
func (s *jsonSink) Spent(c *stats.Call, p stats.Phase, from, to time.Duration) {
	if to-from >= leastSlice {
		emit(s, c.Track, event[struct{}]{
			Kind: "X", Time: microseconds(s.offset + from + inset), Duration: microseconds(to - from - 2*inset), Category: "phase", Name: p.String(),
		})
	}
}

// Ended implements [stats.Sink].
func (s *jsonSink) Ended(c *stats.Call, at time.Duration) {
	for ; s.tracks <= c.Track; s.tracks++ {
		name := "calls"
		if s.tracks > 0 {
			name = "overlapping calls"
		}
		emit(s, s.tracks, event[nameArgs]{Kind: "M", Name: "thread_name", Args: &nameArgs{name}})
	}
	emit(s, c.Track, event[callArgs]{
		Kind: "X", Time: microseconds(s.offset + c.Start), Duration: microseconds(max(at-c.Start, 1)), Category: "call", Name: c.Account.Name,
		Args: &callArgs{
			c.Verb.String(), c.Method, len(c.Peers), c.Sent, c.Received, c.Kept, c.Buffers, c.Messages + c.SetUpMessages,
			microseconds(c.SetUp), microseconds(c.Pack), microseconds(c.Copy), microseconds(c.Wait), microseconds(c.Unpack), microseconds(c.Compute),
		},
	})
	if resident := s.residentBytes(at); resident != s.resident {
		s.resident = resident
		emit(s, 0, event[memoryArgs]{Kind: "C", Time: microseconds(s.offset + at), Name: "resident memory", Args: &memoryArgs{resident}})
	}
}
