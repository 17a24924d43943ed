package doctor

import "testing"

func TestHugePagesAreThoseOfOneMapping(t *testing.T) {
	const smaps = `a000-b000 rw-p 00000000 00:00 0
AnonHugePages:      2048 kB
b000-c000 rw-p 00000000 00:00 0
Anonymous:             4 kB
AnonHugePages:         0 kB
FilePmdMapped:         0 kB
c000-d000 rw-s 01000000 00:01 7 /memfd:riffle (deleted)
AnonHugePages:         0 kB
ShmemPmdMapped:     4096 kB
`
	for address, want := range map[uintptr]bool{0xa000: true, 0xb000: false, 0xcfff: true, 0xd000: false} {
		if got := hasHugePages(smaps, address); got != want {
			t.Errorf("at %#x: %v, want %v", address, got, want)
		}
	}
}
