package main

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/riffle-go/riffle"
)

func follow(t *testing.T, ranks, n int, dt float64, steps int) (history []sample) {
	t.Helper()
	err := riffle.Run(t.Context(), ranks, func(c *riffle.Comm) error {
		own, err := simulate(c, n, dt, steps, func() {})
		if c.Rank() == 0 {
			history = own
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return history
}

func compare(t *testing.T, got sample, energy, enstrophy, energyTolerance, enstrophyTolerance float64) {
	t.Helper()
	t.Logf("t = %g: relative errors %.1e and %.1e", got.time, got.energy/energy-1, got.enstrophy/enstrophy-1)
	if !(math.Abs(got.energy/energy-1) < energyTolerance && math.Abs(got.enstrophy/enstrophy-1) < enstrophyTolerance) {
		t.Errorf("got %+v, want energy %v and enstrophy %v", got, energy, enstrophy)
	}
}

func TestCheckPlot(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("old.svg", []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, good := range map[string]bool{"new.PNG": true, "new.pdf": true, "old.svg": true, "new.txt": false, "new": false, "missing/new.png": false} {
		if err := checkPlot(path); (err == nil) != good {
			t.Errorf("%s: the error is %v", path, err)
		}
	}
	files, _ := filepath.Glob("*")
	if old, _ := os.ReadFile("old.svg"); len(files) != 1 || string(old) != "old" {
		t.Errorf("the files are %v and old.svg holds %q, want no change", files, old)
	}
}

// The energy is spectralDNS's, at this resolution and step. The enstrophy is from a separate solver on NumPy, in which
// spectralDNS's 0.375249930801 is that of the last Runge-Kutta stage and not of the result.
func TestEarlyFlow(t *testing.T) {
	history := follow(t, 4, 32, 0.01, 10)
	compare(t, history[10], 0.124953117517, 0.3752499311141, 1e-11, 1e-11)
	if err := savePlot(filepath.Join(t.TempDir(), "plot.svg"), history); err != nil {
		t.Error(err)
	}
}

// The values are from the High-Order CFD Workshop's run on 512^3 points.
func TestLaterFlow(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 40 steps on 64^3 points")
	}
	history := follow(t, 2, 64, 0.05, 40)
	compare(t, history[20], 0.124515267367, 0.415054960369, 1e-9, 1e-7)
	compare(t, history[40], 0.12391676584, 0.566047789484, 1e-7, 1e-4)
}
