package doctor

import (
	"strings"
	"testing"

	"github.com/riffle-go/riffle/internal/kernel/isa"
)

// healthy is four bound ranks on two nodes.
func healthy() Job {
	j := Job{Ranks: 4, Launched: true}
	for rank, host := range []string{"a", "b", "a", "b"} {
		j.Processes = append(j.Processes, Member{
			Host: host, Level: isa.AVX512, Best: isa.AVX512, CPUs: []int{rank / 2 * 4, rank/2*4 + 1}, Threads: 2, Near: 2, Memory: 8e9,
			Pages: Pages{Known: true, ShmFree: 4e9, Huge: true, Policy: "never", Control: "the-policy"},
		})
	}
	return j
}

func TestEachTroubleGetsItsAdvice(t *testing.T) {
	goroutines := func(j *Job, ranks int) { j.Launched, j.Ranks, j.Processes = false, ranks, j.Processes[:1] }
	for _, k := range []struct {
		spoil        func(j *Job)
		fact, advice string
	}{
		{func(*Job) {}, "4 on 2 nodes, 2 per node", ""},
		{func(*Job) {}, "each rank has CPUs of its own; on a they may use [0-1] [4-5]", ""},
		{func(j *Job) { j.Processes[3].Host = "c" }, "4 on 3 nodes, 1 to 2 per node", ""},
		{func(j *Job) { j.Processes[3].CPUs = []int{1, 2} }, "ranks share CPUs", "--cpu-bind=cores: on b"},
		{func(j *Job) { j.Processes[1].CPUs, j.Processes[3].CPUs = []int{7}, []int{7} }, "ranks share CPUs", "its 2 now take turns on 1 CPU"},
		{func(j *Job) { j.Processes[1].Near = 1 }, "on b a rank reaches only 1 of 2", "one container"},
		{func(j *Job) { j.Processes[0].Near, j.Unshared = 1, true }, "shared memory    off", "Unset RIFFLE_SHARED_MEMORY"},
		{func(j *Job) { j.Processes[1].Level, j.Processes[1].Best = isa.AVX2, isa.AVX2 }, "avx512 on a, but avx2 on b", "nodes of one kind"},
		{func(j *Job) { j.Processes[3].ShmFree = 64 << 20 }, "67.1 MB free", "/dev/shm on b"},
		{func(j *Job) { j.Processes[3].Huge = false }, "got none on b; the policy is never", "write advise to the-policy"},
		{func(j *Job) { j.Method = "fused" }, "avx512", "Unset RIFFLE_METHOD"},
		{func(j *Job) { goroutines(j, 2); j.Processes[0].ShmFree = 1 }, "2 goroutines", ""},
		{func(j *Job) { goroutines(j, 3) }, "CPUs 0-1", "at most 2 ranks"},
		{func(j *Job) { goroutines(j, 1); j.SlurmTasks = 8 }, "1 goroutine on", "srun --mpi=pmix"},
		{func(j *Job) { goroutines(j, 1); j.Processes[0].Level = isa.Portable }, "portable", "Unset RIFFLE_ISA"},
	} {
		j := healthy()
		k.spoil(&j)
		r := j.Report()
		if len(r.Advice) != min(1, len(k.advice)) || !strings.Contains(r.String(), k.fact) || !strings.Contains(strings.Join(r.Advice, ""), k.advice) {
			t.Errorf("want %q, and no advice but %q, in\n%v", k.fact, k.advice, r)
		}
	}
}
