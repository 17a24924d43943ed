package trace

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/riffle-go/riffle/internal/stats"
)

var csvFormat = format{
	header: "rank,plan,call,method,start_us,duration_us,setup_us,pack_us,copy_us,wait_us,unpack_us,compute_us," +
		"sent_bytes,received_bytes,kept_bytes,messages,buffer_bytes,resident_bytes,peers,traffic\n",
	sink: func(r *rank) stats.Sink {
		s := &csvSink{rank: r}
		s.writer = csv.NewWriter(&s.buffer)
		return s
	},
}

type csvSink struct {
	*rank
	buffer bytes.Buffer
	writer *csv.Writer
	cells  []string
}

// Spent implements [stats.Sink].
func (*csvSink) Spent(*stats.Call, stats.Phase, time.Duration, time.Duration) {}

// Ended implements [stats.Sink].
func (s *csvSink) Ended(c *stats.Call, at time.Duration) {
	cell := func(d time.Duration) string { return strconv.FormatFloat(microseconds(d), 'f', -1, 64) }
	s.cells = append(s.cells[:0], strconv.Itoa(s.id), asText(c.Account.Name), c.Verb.String(), c.Method, cell(s.offset+c.Start), cell(at-c.Start))
	for p := range stats.Phases {
		s.cells = append(s.cells, cell(*stats.Time(&c.Counts, p)))
	}
	for _, n := range [...]int64{c.Sent, c.Received, c.Kept, c.Messages + c.SetUpMessages, int64(c.Buffers), s.residentBytes(at), int64(len(c.Peers))} {
		s.cells = append(s.cells, strconv.FormatInt(n, 10))
	}
	var traffic []byte
	for _, p := range c.Peers {
		traffic = fmt.Appendf(traffic, " %d=%d/%d", p.Rank, p.Sent, p.Received)
	}
	s.buffer.Reset()
	_ = s.writer.Write(append(s.cells, string(bytes.TrimSpace(traffic)))) // into memory
	s.writer.Flush()
	s.add(s.buffer.Bytes())
}

// asText puts an apostrophe before a name that a spreadsheet might take for a formula, a number or a date.
// Any that does not start with a letter gets one, so dropping one leading apostrophe always gives the name back.
func asText(name string) string {
	rest := strings.TrimLeftFunc(name, unicode.IsLetter)
	word := name[:len(name)-len(rest)]
	truth := strings.TrimSpace(rest) == "" && (strings.EqualFold(word, "true") || strings.EqualFold(word, "false"))
	if word == "" || truth || strings.ContainsAny(rest, "0123456789") && isMonth(word) {
		return "'" + name
	}
	return name
}

// isMonth takes abbreviations too.
func isMonth(word string) bool {
	for m := time.January; m <= time.December; m++ {
		if name := m.String(); len(word) >= 3 && strings.EqualFold(word, name[:min(len(word), len(name))]) {
			return true
		}
	}
	return false
}
