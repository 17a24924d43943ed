package trace

import (
	"fmt"
	"os"
	"runtime/metrics"
	"time"
)

// sampleEvery spaces the readings of memory, each of which costs more than a short call.
const sampleEvery = time.Millisecond

// residentBytes returns the process's memory at about some time of the meter's.
func (p *part) residentBytes(at time.Duration) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.resident == 0 || at-p.residentAt >= sampleEvery {
		p.resident, p.residentAt = readResident(), at
	}
	return p.resident
}

// readResident falls back on what the Go runtime has mapped, where the system does not say.
func readResident() int64 {
	var size, pages int64
	text, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(text), &size, &pages); err == nil {
		return pages * int64(os.Getpagesize())
	}
	sample := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
