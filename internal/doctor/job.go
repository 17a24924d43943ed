package doctor

import (
	"bytes"
	"encoding/json"
	"os"
	"runtime"
	"strconv"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport/mpi"
	"github.com/riffle-go/riffle/internal/world"
)

// Job is what the ranks find.
type Job struct {
	Ranks     int
	Launched  bool
	Processes []Member // by rank; just one for goroutines

	Method     string // RIFFLE_METHOD
	Unshared   bool   // RIFFLE_SHARED_MEMORY is off
	SlurmTasks int    // that srun started, or 0
}

// Member is what one process finds.
type Member struct {
	Host        string
	Level, Best isa.Level
	CPUs        []int // that it may run on; none if the system does not say
	Threads     int   // GOMAXPROCS
	Near        int   // the ranks whose memory it reaches, its own included
	Memory      int64
	Pages
}

// Pages is what Linux says about a process's memory.
type Pages struct {
	Known   bool
	ShmFree int64  // in /dev/shm, or -1 if there is none
	Huge    bool   // a block from Alloc was found on huge pages
	Policy  string // for transparent huge pages of that kind of memory
	Control string // the file that holds the policy
}

const probeBytes = 4 * mem.HugePage

// ExamineJob is collective. Only rank 0's result has the processes.
func ExamineJob(c *riffle.Comm) (Job, error) {
	core := (*world.Comm)(c)
	j := Job{Ranks: c.Size(), Method: os.Getenv("RIFFLE_METHOD"), Unshared: os.Getenv(mpi.SharedMemoryVar) == "off"}
	_, j.Launched = mpi.Launched()
	j.SlurmTasks, _ = strconv.Atoi(os.Getenv("SLURM_STEP_NUM_TASKS"))

	size := 0
	if j.Launched || c.Rank() == 0 {
		size = probeBytes
	}
	probe, err := riffle.Alloc[byte](c, size)
	if err != nil {
		return j, err
	}
	var own []byte
	if size > 0 {
		clear(probe)
		m := Member{
			Level: core.Level(), Best: isa.Best(), CPUs: allowedCPUs(), Threads: runtime.GOMAXPROCS(0),
			Memory: mem.Total(), Pages: examinePages(probe, j.Launched),
		}
		m.Host, _ = os.Hostname()
		for rank := range c.Size() {
			if core.Memory().Near(rank) {
				m.Near++
			}
		}
		own, _ = json.Marshal(m) // it holds only numbers and text
	}
	all, err := core.Concatenate(world.Signature{Verb: world.AllGather}, own)
	for in := json.NewDecoder(bytes.NewReader(all)); err == nil && c.Rank() == 0 && in.More(); {
		var m Member
		err = in.Decode(&m)
		j.Processes = append(j.Processes, m)
	}
	if err != nil {
		return j, err
	}
	return j, riffle.Free(c, probe)
}
