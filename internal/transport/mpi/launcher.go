// Package mpi is the transport between processes that an MPI launcher started.
//
// The MPI library is loaded at run time. It starts the job and carries notes and bulk transfers
// between nodes. Within a node, each process keeps its mailbox and its shared memory in an
// anonymous file that the others map.
package mpi

import (
	"os"
	"strconv"

	"github.com/riffle-go/riffle/internal/transport"
)

// The environment variables that this package reads.
const (
	// LibraryVar names the MPI library to load, in place of the search.
	LibraryVar = "RIFFLE_MPI_LIBRARY"
	// SharedMemoryVar, set to "off", sends everything through MPI, within a node too.
	SharedMemoryVar = "RIFFLE_SHARED_MEMORY"
)

// Launcher is what started this process.
type Launcher struct {
	Size      int      // the job's processes, or 0 if the launcher does not say
	libraries []string // file names to try, likeliest first
}

// Job is a process's end of an MPI world.
type Job interface {
	transport.Transport
	// Finish waits for every rank to call it, and returns the lowest that has failed, or -1.
	Finish(failed bool) int
	// Renew makes the job the end of a new world, whether or not the last one failed. Every rank calls it.
	Renew()
	// Exit leaves MPI and ends the process.
	Exit(status int)
	// Abort ends the whole job with a status other than 0. Any goroutine may call it, on one rank or on several.
	Abort(status int)
}

// Launched returns the launcher that started this process, if one did.
func Launched() (Launcher, bool) {
	openMPI := []string{"libmpi.so.40"}
	mpich := []string{"libmpich.so.12", "libmpi.so.12", "libmpi_abi.so.1"}
	for _, l := range []struct {
		mark, size string
		libraries  []string
	}{
		{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", openMPI},
		{"PMI_RANK", "PMI_SIZE", mpich},
		{"PMI_SIZE", "PMI_SIZE", mpich},
		{"PMI_ID", "PMI_SIZE", mpich},
		{"PMIX_RANK", "SLURM_STEP_NUM_TASKS", append(openMPI, mpich...)},
	} {
		if os.Getenv(l.mark) != "" {
			size, _ := strconv.Atoi(os.Getenv(l.size))
			return Launcher{Size: size, libraries: l.libraries}, true
		}
	}
	return Launcher{}, false
}
