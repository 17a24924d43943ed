package mem

import "golang.org/x/sys/unix"

// PreferHugePages asks for huge pages under b, which must be all zero and, if it is
// long enough to hold one, start on one. It is best effort.
func PreferHugePages(b []byte) {
	b = wholeHugePages(b)
	if len(b) == 0 {
		return
	}
	adviseHugePages(b)
	// Collapsing also serves shared memory, which ignores the advice by default,
	// but it passes over a range that has no page yet. A store would raise SIGBUS if the system had none to give.
	for i := 0; i < len(b); i += HugePage {
		_ = unix.Madvise(b[i:i+1], unix.MADV_POPULATE_WRITE)
	}
	_ = unix.Madvise(b, unix.MADV_COLLAPSE)
}

func adviseHugePages(b []byte) { _ = unix.Madvise(wholeHugePages(b), unix.MADV_HUGEPAGE) }

func wholeHugePages(b []byte) []byte { return b[:len(b)/HugePage*HugePage] }
