package ranktest

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/riffle-go/riffle"
)

const (
	programVar = "RIFFLE_TEST_PROGRAM"
	// requireVar, if set, turns a missing launcher from a skip into a failure.
	requireVar = "RIFFLE_TEST_REQUIRE_MPI"
	// launchersVar lists the launchers to test, in place of Debian's two.
	launchersVar = "RIFFLE_TEST_LAUNCHERS"
)

// Programs are what a test binary can run under a launcher, by name.
type Programs map[string]func(*riffle.Comm) error

// Serve runs a program and exits if [Launcher.Program] started this process. Call it first in TestMain.
func (p Programs) Serve() {
	if name := os.Getenv(programVar); name != "" {
		riffle.Main(p[name])
	}
}

// Launcher is an installed mpirun. Its zero value starts one process of goroutine ranks.
type Launcher struct {
	path  string
	nodes *Nodes // where its ranks start, or nil for this machine as it is
}

// EachLauncher runs a subtest for each launcher.
func EachLauncher(t *testing.T, test func(t *testing.T, l Launcher)) {
	t.Helper()
	if testing.Short() {
		t.Skip("MPI is not tested with -short")
	}
	names := strings.Fields(os.Getenv(launchersVar))
	if len(names) == 0 {
		names = []string{"mpirun.openmpi", "mpirun.mpich"}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			path, err := exec.LookPath(name)
			if err != nil {
				unavailable(t, "MPI is not tested: %s is not installed", name)
			}
			test(t, Launcher{path: path})
		})
	}
}

// EachWay is [EachLauncher] with goroutine ranks first.
func EachWay(t *testing.T, test func(t *testing.T, l Launcher)) {
	t.Helper()
	t.Run("goroutines", func(t *testing.T) { test(t, Launcher{}) })
	if !testing.Short() {
		EachLauncher(t, test)
	}
}

// Command returns the command that runs a program's arguments on some ranks of this machine, for a minute at most.
func (l Launcher) Command(ranks int, argv ...string) *exec.Cmd {
	mpirun := []string{l.path, "-n", strconv.Itoa(ranks)}
	if l.path == "" {
		mpirun = []string{"env", "RIFFLE_RANKS=" + strconv.Itoa(ranks)}
	} else if l.nodes != nil {
		mpirun = l.nodes.Mpirun(l.path, ranks) // its flags override the variables below
	}
	cmd := exec.Command("timeout", slices.Concat([]string{"-k", "5", "60"}, mpirun, argv)...)
	cmd.Env = append(os.Environ(),
		"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
		"OMPI_MCA_rmaps_base_oversubscribe=1", "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
		"OMPI_MCA_odls_base_sigkill_timeout=0", "OMPI_MCA_mpi_yield_when_idle=1",
		"OMPI_MCA_osc=^ucx", // Debian leaves out the one component that works over TCP
		// Nothing leaves the machine.
		"OMPI_MCA_btl_tcp_if_include=lo", "OMPI_MCA_oob_tcp_if_include=lo", "UCX_TLS=self,sm", "FI_PROVIDER=tcp", "FI_TCP_IFACE=lo")
	return cmd
}

// ProgramCommand returns the command that runs one of this test binary's [Programs], with settings added to its environment.
func (l Launcher) ProgramCommand(ranks int, name string, env ...string) *exec.Cmd {
	cmd := l.Command(ranks, Must(os.Executable()))
	cmd.Env = append(append(cmd.Env, programVar+"="+name), env...)
	return cmd
}

// Program runs that command, and returns all that it printed.
func (l Launcher) Program(ranks int, name string, env ...string) (string, error) {
	out, err := l.ProgramCommand(ranks, name, env...).CombinedOutput()
	return string(out), err
}

// UnderMPI checks that a program succeeds under each launcher, with shared memory and without.
func UnderMPI(t *testing.T, ranks int, name string) {
	t.Helper()
	EachLauncher(t, func(t *testing.T, l Launcher) {
		for _, sharing := range []string{"on", "off"} {
			if out, err := l.Program(ranks, name, "RIFFLE_SHARED_MEMORY="+sharing); err != nil {
				t.Errorf("%s on %d ranks, shared memory %s: %v\n%s", name, ranks, sharing, err, out)
			}
		}
	})
}
