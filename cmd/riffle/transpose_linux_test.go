package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/ranktest"
)

// zeros returns a sparse file of a matrix of bytes.
func zeros(t *testing.T, rows, columns int64) string {
	path := filepath.Join(t.TempDir(), "zeros.npy")
	header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", fmt.Sprintf("{'descr': '|u1', 'fortran_order': False, 'shape': (%d, %d)}", rows, columns))
	ranktest.Check(os.WriteFile(path, []byte(header), 0o666))
	ranktest.Check(os.Truncate(path, int64(len(header))+rows*columns))
	return path
}

func TestTransposeBeyondMemory(t *testing.T) {
	in := zeros(t, 4, mem.Total()/3)
	fails(t, 1, "must fit in memory", "transpose", in, os.DevNull, "--ranks", "2")
}

func TestTransposeIntoPipe(t *testing.T) {
	stdout, _ := finish(t, exec.Command(self, "transpose", fixture("f8.npy"), "/proc/self/fd/1", "--axes", "0,1,2", "--ranks", "3"), 0)
	if want := ranktest.Must(os.ReadFile(fixture("f8.npy"))); stdout != string(want) {
		t.Errorf("the pipe carried %q, want %q", stdout, want)
	}
}
