package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/riffle-go/riffle/internal/ranktest"
)

const coordinateBanner = "%%MatrixMarket matrix coordinate real general\n"

// enterMatrices moves to a new directory in which a.mtx is [1 0 2; 0 0.5 0].
func enterMatrices(t *testing.T) {
	t.Chdir(t.TempDir())
	ranktest.Check(os.WriteFile("a.mtx", []byte(coordinateBanner+"2 3 3\n1 1 1\n1 3 2\n2 2 0.5\n"), 0o600))
	ranktest.Check(os.WriteFile("b.mtx", []byte("%%MatrixMarket matrix array integer general\n3 1\n1\n2\n3\n"), 0o600))
}

func checkProduct(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	finish(t, cmd, 0)
	if got := string(ranktest.Must(os.ReadFile("c.mtx"))); got != coordinateBanner+want {
		t.Errorf("%v writes %q, want %q", cmd.Args[1:], got, want)
	}
}

func TestMultiply(t *testing.T) {
	enterMatrices(t)
	for args, want := range map[string]string{
		"a.mtx b.mtx c.mtx": "2 1 2\n1 1 7\n2 1 1\n",
		"b.mtx a.mtx c.mtx --transpose-a --transpose-b --ranks 6": "1 2 2\n1 1 7\n1 2 1\n",
		"a.mtx a.mtx c.mtx --transpose-b --block 2":               "2 2 2\n1 1 5\n2 2 0.25\n",
		"a.mtx a.mtx c.mtx --transpose-b --block 1 --filter 0.3":  "2 2 1\n1 1 5\n",
	} {
		checkProduct(t, exec.Command(self, strings.Fields("multiply "+args)...), want)
	}
	ranktest.EachLauncher(t, func(t *testing.T, l ranktest.Launcher) {
		checkProduct(t, l.Command(2, self, "multiply", "a.mtx", "b.mtx", "c.mtx", "--block", "1"), "2 1 2\n1 1 7\n2 1 1\n")
	})
}

func TestMultiplyRefuses(t *testing.T) {
	enterMatrices(t)
	fails(t, 2, "--block is 0", "multiply", "a.mtx", "b.mtx", "c.mtx", "--block", "0")
	fails(t, 2, "--filter is -1", "multiply", "a.mtx", "b.mtx", "c.mtx", "--filter", "-1")
	fails(t, 1, "cannot read x.mtx", "multiply", "a.mtx", "x.mtx", "c.mtx")
	fails(t, 1, "cannot write", "multiply", "a.mtx", "b.mtx", "nowhere/c.mtx")
	fails(t, 1, "a.mtx (2 x 3) by the transpose of b.mtx (1 x 3)", "multiply", "a.mtx", "b.mtx", "c.mtx", "--transpose-b")
	diagonal := []byte(coordinateBanner + "1000000000 1000000000 100000\n")
	for i := range 100000 {
		diagonal = fmt.Appendln(diagonal, 1+10000*i, 1+10000*i, 1)
	}
	ranktest.Check(os.WriteFile("b.mtx", diagonal, 0o600))
	fails(t, 1, "cannot read b.mtx: mtx.Read: rank 0: the blocks need 80000.00 GB", "multiply", "b.mtx", "b.mtx", "c.mtx", "--block", "10000")
	if files := ranktest.Must(os.ReadDir(".")); len(files) != 2 {
		t.Errorf("the directory holds %v", files)
	}
}
