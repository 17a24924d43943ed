// Package doctor examines the machine, the launcher and the ranks, and says what to change.
//
// Examining only collects facts. A report is a function of them alone.
package doctor

import (
	"fmt"
	"strings"
)

// Report is some findings.
type Report struct {
	Facts  []Fact
	Advice []string
}

// Fact is one line of a report.
type Fact struct{ Topic, Text string }

func (r *Report) state(topic, format string, args ...any) {
	r.Facts = append(r.Facts, Fact{topic, fmt.Sprintf(format, args...)})
}

func (r *Report) advise(format string, args ...any) {
	r.Advice = append(r.Advice, fmt.Sprintf(format, args...))
}

func (r Report) String() string {
	var b strings.Builder
	for _, f := range r.Facts {
		fmt.Fprintf(&b, "%-16s %s\n", f.Topic, f.Text)
	}
	if len(r.Advice) > 0 {
		b.WriteString("\nTo change:\n")
	}
	for _, advice := range r.Advice {
		b.WriteString("- " + advice + "\n")
	}
	return b.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// ranges writes ascending numbers as "0-3,8".
func ranges(numbers []int) string {
	var parts []string
	for lo, hi := 0, 0; lo < len(numbers); lo = hi + 1 {
		for hi = lo; hi+1 < len(numbers) && numbers[hi+1] == numbers[hi]+1; {
			hi++
		}
		part := fmt.Sprint(numbers[lo])
		if hi > lo {
			part += fmt.Sprint("-", numbers[hi])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ",")
}
