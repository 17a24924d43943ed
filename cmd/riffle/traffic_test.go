package main

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/riffle-go/riffle/internal/ranktest"
)

func TestBenchDrawsTraffic(t *testing.T) {
	path := filepath.Join(t.TempDir(), "traffic.png")
	fails(t, 1, "cannot write", "bench", "route", "--ranks", "2", "--traffic", filepath.Join(path, "missing", "t.png"))
	fails(t, 1, "needs 2 to", "bench", "route", "--ranks", "1", "--traffic", path)
	finish(t, exec.Command(self, "bench", "route", "--ranks", "2", "--traffic", path), 0)
	picture := ranktest.Must(png.Decode(bytes.NewReader(ranktest.Must(os.ReadFile(path)))))
	size := picture.Bounds().Dx()
	own, _, _, _ := picture.At(size/4, size/4).RGBA()
	other, _, _, _ := picture.At(3*size/4, size/4).RGBA()
	if own != 0xffff || other > 0x8000 {
		t.Errorf("the red of rank 0's cells is %#x and %#x, want white to itself and dark to rank 1", own, other)
	}
}
