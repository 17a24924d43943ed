package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/riffle-go/riffle/internal/kernel/isa"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/transport/mpi"
)

const (
	smallShm   = 64 << 20 // a container's default
	mostListed = 8
	bindFlags  = "mpirun --bind-to core, or srun --cpu-bind=cores"
)

// Report is empty on ranks that were not given the processes. Each kind of trouble is shown for the first node that has it.
func (j Job) Report() (r Report) {
	if len(j.Processes) == 0 {
		return r
	}
	j.instructions(&r)
	if j.Launched {
		nodes := j.nodes()
		j.placement(&r, nodes)
		j.sharing(&r, nodes)
	} else {
		j.goroutines(&r)
	}
	j.memory(&r)
	if j.Method != "" && !strings.EqualFold(j.Method, "auto") {
		r.advise("Unset RIFFLE_METHOD: it makes %s the default, and within a node auto is usually far faster.", j.Method)
	}
	return r
}

// first returns the first element for which f holds.
func first[T any](s []T, f func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(s, f); i >= 0 {
		return s[i], true
	}
	return found, false
}

func (j Job) instructions(r *Report) {
	own := j.Processes[0]
	text := own.Level.String()
	if other, ok := first(j.Processes, func(m Member) bool { return m.Level != own.Level }); ok {
		text += fmt.Sprintf(" on %s, but %v on %s", own.Host, other.Level, other.Host)
		r.advise("Run on nodes of one kind: with different instruction sets, the faster ranks wait for the slower.")
	}
	r.state("instruction set", "%s", text)
	if m, ok := first(j.Processes, func(m Member) bool { return m.Level < m.Best }); ok {
		r.advise("Unset %s: it holds the kernels to %v, and the processor has %v.", isa.EnvVar, m.Level, m.Best)
	}
}

func (j Job) goroutines(r *Report) {
	m := j.Processes[0]
	r.state("ranks", "%s on 1 node, with GOMAXPROCS %d", count(j.Ranks, "goroutine"), m.Threads)
	r.state("binding", "none; the process may use CPUs %s", cmp.Or(ranges(m.CPUs), "of the system's choice"))
	r.state("shared memory", "all of the process's")
	if cpus := min(m.Threads, cmp.Or(len(m.CPUs), m.Threads)); j.Ranks > cpus {
		r.advise("Run at most %s: the %d now take turns on %s.", count(cpus, "rank"), j.Ranks, count(cpus, "CPU"))
	}
	if j.SlurmTasks > 1 {
		r.advise("Start with srun --mpi=pmix or --mpi=pmi2: without it, each of the %d tasks is a world of its own.", j.SlurmTasks)
	}
}

// node is the processes with one host name.
type node []Member

func (j Job) nodes() (nodes []node) {
	places := map[string]int{}
	for _, m := range j.Processes {
		if _, known := places[m.Host]; !known {
			places[m.Host], nodes = len(nodes), append(nodes, nil)
		}
		nodes[places[m.Host]] = append(nodes[places[m.Host]], m)
	}
	return nodes
}

// cpus returns how many CPUs the node's ranks have between them, and whether any two of them may use the same.
func (n node) cpus() (distinct int, overlap bool) {
	var all []int
	for _, m := range n {
		all = append(all, m.CPUs...)
	}
	slices.Sort(all)
	distinct = len(slices.Compact(all))
	return distinct, distinct < len(all)
}

func (j Job) placement(r *Report, nodes []node) {
	byRanks := func(a, b node) int { return len(a) - len(b) }
	least, most := len(slices.MinFunc(nodes, byRanks)), len(slices.MaxFunc(nodes, byRanks))
	each := fmt.Sprint(most)
	if least < most {
		each = fmt.Sprint(least, " to ", most)
	}
	r.state("ranks", "%d on %s, %s per node", j.Ranks, count(len(nodes), "node"), each)

	var sets []string
	for _, m := range nodes[0][:min(len(nodes[0]), mostListed)] {
		sets = append(sets, "["+ranges(m.CPUs)+"]")
	}
	if len(nodes[0]) > mostListed {
		sets = append(sets, "...")
	}
	loose, unbound := first(nodes, func(n node) bool { _, overlap := n.cpus(); return overlap })
	binding := "each rank has CPUs of its own"
	if unbound {
		binding = "ranks share CPUs"
	}
	r.state("binding", "%s; on %s they may use %s", binding, nodes[0][0].Host, strings.Join(sets, " "))

	if n, crowded := first(nodes, func(n node) bool { cpus, _ := n.cpus(); return 0 < cpus && cpus < len(n) }); crowded {
		cpus, _ := n.cpus()
		r.advise("Start fewer ranks on %s, or allow them more CPUs: its %d now take turns on %s.", n[0].Host, len(n), count(cpus, "CPU"))
	} else if unbound {
		r.advise("Bind the ranks, with %s: on %s they can move away from their caches and memory.", bindFlags, loose[0].Host)
	}
}

func (j Job) sharing(r *Report, nodes []node) {
	n, apart := first(nodes, func(n node) bool { return n[0].Near < len(n) })
	switch {
	case !apart:
		r.state("shared memory", "among each node's ranks, in anonymous files that take no room in /dev/shm")
	case j.Unshared:
		r.state("shared memory", "off")
		r.advise("Unset %s: MPI now copies all that ranks of one node exchange.", mpi.SharedMemoryVar)
	default:
		r.state("shared memory", "on %s a rank reaches only %d of %d", n[0].Host, n[0].Near, len(n))
		r.advise("Run each node's ranks as one user in one container, with /proc mounted: they cannot open each other's memory, so MPI copies all.")
	}
}

func (j Job) memory(r *Report) {
	least := slices.MinFunc(j.Processes, func(a, b Member) int { return cmp.Compare(a.Memory, b.Memory) })
	r.state("memory", "%s per node, shared memory included", stats.FormatBytes(float64(least.Memory)))
	if !least.Known {
		return
	}
	switch m := slices.MinFunc(j.Processes, func(a, b Member) int { return cmp.Compare(a.ShmFree, b.ShmFree) }); {
	case m.ShmFree < 0:
		r.state("/dev/shm", "none")
	case j.Launched && m.ShmFree <= smallShm:
		r.advise("Give /dev/shm on %s more room, as with docker run --shm-size=1g: riffle needs none, but the MPI library may.", m.Host)
		fallthrough
	default:
		r.state("/dev/shm", "%s free", stats.FormatBytes(float64(m.ShmFree)))
	}

	m, small := first(j.Processes, func(m Member) bool { return !m.Huge })
	if !small {
		r.state("huge pages", "Alloc gets them")
		return
	}
	r.state("huge pages", "Alloc got none on %s; the policy is %s", m.Host, cmp.Or(m.Policy, "unknown"))
	if m.Policy == "never" || m.Policy == "deny" {
		word := "madvise"
		if j.Launched {
			word = "advise"
		}
		r.advise("Have root write %s to %s: large transposes are slower on small pages.", word, m.Control)
	}
}
