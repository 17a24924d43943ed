package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/riffle-go/riffle/internal/ranktest"
)

func printsOnce(t *testing.T, cmd *exec.Cmd, setting string, status int, wants ...string) {
	t.Helper()
	cmd.Env = append(cmd.Environ(), setting)
	stdout, _ := finish(t, cmd, status)
	for _, want := range wants {
		if strings.Count(stdout, want) != 1 {
			t.Errorf("with %s, want %q once in\n%s", setting, want, stdout)
		}
	}
}

func TestDoctor(t *testing.T) {
	if testing.Short() {
		t.Skip("the self-check's cases are not small")
	}
	checked := []string{"correct: transpose, inplace, halo, route, gs, multiply, fft", "correct: auto, collective"}
	printsOnce(t, exec.Command(self, "doctor", "--ranks", "3"), "RIFFLE_ISA=portable", 0,
		append(checked, "instruction set  portable", "3 goroutines on 1 node")...)
	ranktest.EachLauncher(t, func(t *testing.T, l ranktest.Launcher) {
		library := "MPI library      MPICH"
		if strings.Contains(t.Name(), "openmpi") {
			library = "MPI library      Open MPI"
		}
		if os.Getenv("RIFFLE_TEST_LAUNCHERS") != "" {
			library = "MPI library"
		}
		printsOnce(t, l.Command(2, self, "doctor"), "RIFFLE_SHARED_MEMORY=off", 0,
			append(checked, library, "2 on 1 node, 2 per node", "Unset RIFFLE_SHARED_MEMORY")...)
		printsOnce(t, l.Command(2, self, "doctor"), "RIFFLE_MPI_LIBRARY=/nowhere/libmpi.so", 1,
			"processor", "none: cannot load", "- Set RIFFLE_MPI_LIBRARY")
	})
}
