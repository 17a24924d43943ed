package main

import (
	"os/exec"
	"strings"
	"testing"
)

// The halo has the longest names of cases.
func TestBenchColumnsLineUp(t *testing.T) {
	stdout, _ := finish(t, exec.Command(self, "bench", "halo", "--slices", "--ranks", "1"), 0)
	header, rows, _ := strings.Cut(stdout, "\n")
	end := strings.Index(header, "ranks") + len("ranks")
	for row := range strings.Lines(rows) {
		if !strings.HasSuffix(row[:end], "    1") {
			t.Fatalf("bench prints\n%s", stdout)
		}
	}
}
