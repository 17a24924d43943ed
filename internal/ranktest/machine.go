package ranktest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// Machine is a namespace whose file systems a test may fill, and search for litter.
type Machine struct{ ns *namespace }

// NewMachine mounts an empty file system on each folder, with room for some bytes. It lasts as long as the test.
func NewMachine(t *testing.T, room map[string]int) Machine {
	t.Helper()
	ns, err := newNamespace()
	if err != nil {
		unavailable(t, "cannot make a mount namespace, which needs Linux and root: %v", err)
	}
	t.Cleanup(ns.close)
	for dir, size := range room {
		Check(ns.run(fmt.Sprintf("mount -t tmpfs -o size=%d tmpfs '%s'", size, dir)))
	}
	return Machine{ns}
}

// Path returns the name by which this process reaches one of the machine's files.
func (m Machine) Path(path string) string { return filepath.Join("/proc", m.ns.pid(), "root", path) }

// Inside returns cmd as it runs on the machine, in the process that the result starts.
func (m Machine) Inside(cmd *exec.Cmd) *exec.Cmd {
	argv := slices.Concat(m.ns.enter(), cmd.Args)
	inside := exec.Command(argv[0], argv[1:]...)
	inside.Env = cmd.Env
	return inside
}

// unavailable skips a test that lacks a tool, unless tools are required.
func unavailable(t *testing.T, format string, args ...any) {
	t.Helper()
	if os.Getenv(requireVar) != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}
