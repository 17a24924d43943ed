package doctor

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/riffle-go/riffle/internal/mem"
)

func allowedCPUs() (cpus []int) {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return nil
	}
	for cpu := 0; len(cpus) < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// examinePages looks at a block from Alloc that has been written.
func examinePages(block []byte, shared bool) Pages {
	p := Pages{Known: true, ShmFree: -1, Control: "/sys/kernel/mm/transparent_hugepage/enabled"}
	if shared {
		p.Control = "/sys/kernel/mm/transparent_hugepage/shmem_enabled"
	}
	choices, _ := os.ReadFile(p.Control)
	_, chosen, _ := strings.Cut(string(choices), "[")
	p.Policy, _, _ = strings.Cut(chosen, "]")
	var fs unix.Statfs_t
	if unix.Statfs("/dev/shm", &fs) == nil {
		p.ShmFree = int64(fs.Bavail) * int64(fs.Bsize) //nolint:unconvert // their types vary with the architecture
	}
	maps, _ := os.ReadFile("/proc/self/smaps")
	p.Huge = hasHugePages(string(maps), mem.Address(block))
	return p
}

// hasHugePages reports whether smaps shows any in the mapping that holds an address.
func hasHugePages(smaps string, address uintptr) bool {
	within := false
	for line := range strings.Lines(smaps) {
		var start, end uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &start, &end); err == nil {
			within = start <= address && address < end
		} else if f := strings.Fields(line); within && len(f) > 1 && (f[0] == "AnonHugePages:" || f[0] == "ShmemPmdMapped:") && f[1] != "0" {
			return true
		}
	}
	return false
}
