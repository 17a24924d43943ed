package doctor

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/riffle-go/riffle/internal/transport/mpi"
)

// Process is what is known before any rank starts.
type Process struct {
	First     bool // no launcher has numbered it other than 0
	Host      string
	Processor string
	Settings  []string // riffle's environment variables, as NAME=value

	Launcher         string   // empty if there is none
	Installed        []string // the launchers on the PATH
	Library, Version string
	LibraryErr       error
}

// ExamineProcess is local. It loads the launcher's MPI library, but does not start it.
func ExamineProcess() Process {
	p := Process{First: true, Processor: cmp.Or(cpuid.CPU.BrandName, "unknown")}
	p.Host, _ = os.Hostname()
	p.Settings = slices.DeleteFunc(os.Environ(), func(s string) bool { return !strings.HasPrefix(s, "RIFFLE_") })
	slices.Sort(p.Settings)
	launcher, launched := mpi.Launched()
	if !launched {
		for _, name := range []string{"mpirun", "mpirun.openmpi", "mpirun.mpich", "mpiexec", "srun"} {
			if _, err := exec.LookPath(name); err == nil {
				p.Installed = append(p.Installed, name)
			}
		}
		return p
	}
	switch {
	case os.Getenv("OMPI_COMM_WORLD_SIZE") != "":
		p.Launcher = "Open MPI's mpirun"
	case os.Getenv("PMIX_RANK") != "":
		p.Launcher = "PMIx, as from srun --mpi=pmix"
	default:
		p.Launcher = "PMI, as from MPICH's mpirun or srun --mpi=pmi2"
	}
	p.First = cmp.Or(os.Getenv("OMPI_COMM_WORLD_RANK"), os.Getenv("PMI_RANK"), os.Getenv("PMI_ID"), os.Getenv("PMIX_RANK"), "0") == "0"
	p.Library, p.Version, p.LibraryErr = launcher.Inspect()
	return p
}

// Report has advice only if the ranks cannot start.
func (p Process) Report() (r Report) {
	r.state("system", "%s/%s, %s", runtime.GOOS, runtime.GOARCH, runtime.Version())
	r.state("processor", "%s", p.Processor)
	r.state("settings", "%s", cmp.Or(strings.Join(p.Settings, " "), "none"))
	if p.Launcher == "" {
		r.state("launcher", "none, so the ranks are goroutines; installed: %s", cmp.Or(strings.Join(p.Installed, ", "), "none"))
		r.state("MPI library", "not needed; to check one, start riffle doctor with its launcher")
		return r
	}
	r.state("launcher", "%s", p.Launcher)
	if p.LibraryErr == nil {
		r.state("MPI library", "%s, from %s", cmp.Or(p.Version, "unnamed"), p.Library)
		return r
	}
	r.state("MPI library", "none: %v", p.LibraryErr)
	r.advise("Set %s to the shared library of the launcher's own MPI, on every node. For any of its C programs, ldd shows that file.", mpi.LibraryVar)
	r.advise("Or start the program without a launcher: on one node, goroutines need no MPI.")
	return r
}
