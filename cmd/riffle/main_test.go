package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riffle-go/riffle/internal/ranktest"
)

// commandVar makes the test binary act as the command.
const commandVar = "RIFFLE_TEST_COMMAND"

var self = ranktest.Must(os.Executable())

func TestMain(m *testing.M) {
	if os.Getenv(commandVar) != "" {
		main()
	}
	ranktest.Check(os.Setenv(commandVar, "1"))
	ranktest.Check(os.Setenv("GORACE", "atexit_sleep_ms=0"))
	m.Run()
}

func fixture(name string) string { return filepath.Join("..", "..", "npy", "testdata", name) }

// finish runs a command, and checks its exit status.
func finish(t *testing.T, cmd *exec.Cmd, status int) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v ends with %v, want status %d\n%s", cmd.Args[1:], err, status, &errs)
	}
	return out.String(), errs.String()
}

// fails checks that the command prints one line, with a text in it.
func fails(t *testing.T, status int, want string, args ...string) {
	t.Helper()
	stdout, stderr := finish(t, exec.Command(self, args...), status)
	if stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
		t.Errorf("%v prints %q and %q, want one line with %q", args, stdout, stderr, want)
	}
}

func TestBadUsage(t *testing.T) {
	fails(t, 2, "expected one of")
	fails(t, 2, "unexpected argument", "shuffle")
	fails(t, 2, "<out>", "transpose", "a")
	fails(t, 2, "--axes", "transpose", "a", "b", "--axes", "x")
	fails(t, 2, "--ranks is 0", "transpose", "a", "b", "--ranks", "0")
	fails(t, 2, "--traffic is", "bench", "--traffic", "t.gif")
	fails(t, 2, `pattern is "shuffle"`, "bench", "shuffle")
}

func TestHelpHasExamples(t *testing.T) {
	for _, args := range []string{"--help", "transpose --help", "multiply --help", "fft --help", "bench -h", "doctor -h"} {
		if stdout, _ := finish(t, exec.Command(self, strings.Fields(args)...), 0); !strings.Contains(stdout, "Examples:") {
			t.Errorf("%s prints %s", args, stdout)
		}
	}
}

func TestLaunchedRanksPrintOnce(t *testing.T) {
	ranktest.EachLauncher(t, func(t *testing.T, l ranktest.Launcher) {
		for _, k := range []struct {
			args, want string
			status     int
		}{
			{"--help", "Usage:", 0},
			{"transpose", "see riffle --help", 2},
			{"transpose missing.npy out.npy", "cannot read missing.npy", 1},
		} {
			stdout, stderr := finish(t, l.Command(2, append([]string{self}, strings.Fields(k.args)...)...), k.status)
			if strings.Count(stdout+stderr, k.want) != 1 {
				t.Errorf("%s prints %s%s, want %q once", k.args, stdout, stderr, k.want)
			}
		}
	})
}

func TestBench(t *testing.T) {
	stdout, _ := finish(t, exec.Command(self, "bench", "transpose", "--ranks", "2"), 0)
	if rows := strings.Count(stdout, "\n") - 1; rows < 1 || strings.Count(stdout, " correct\n") != rows {
		t.Errorf("bench prints\n%s", stdout)
	}
}
