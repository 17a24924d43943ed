package mem

import (
	"runtime/debug"
	"testing"

	"golang.org/x/sys/unix"
)

// Pages past a file's end fault as those do that the system cannot supply.
func TestHugePagesThatCannotBeHadAreNoFault(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	fd, err := unix.MemfdCreate("empty", unix.MFD_CLOEXEC)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Close(fd) }()
	b, err := unix.Mmap(fd, 0, 2*HugePage, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if _ = unix.Munmap(b); recover() != nil {
			t.Error("asking for huge pages faults")
		}
	}()
	PreferHugePages(b)
}
