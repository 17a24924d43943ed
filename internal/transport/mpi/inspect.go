//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Inspect loads the library that Join would, without starting it, and returns its path and what it calls itself.
func (l Launcher) Inspect() (path, version string, err error) {
	defer saveSignals()()
	handle, path, err := l.open()
	if err != nil {
		return "", "", err
	}
	lib, err := bind(handle, path)
	if err != nil {
		return "", "", err
	}
	defer lib.pins.Unpin()
	text := new([16 << 10]byte) // more than any library's MPI_MAX_LIBRARY_VERSION_STRING
	var pins runtime.Pinner
	defer pins.Unpin()
	pins.Pin(text)
	if get, _ := purego.Dlsym(handle, "MPI_Get_library_version"); get != 0 {
		lib.invoke(get, pointer(text), pointer(&lib.out.a))
	}
	version = unix.ByteSliceToString(text[:])
	if end := strings.IndexAny(version, ",\n"); end >= 0 {
		version = version[:end]
	}
	return path, strings.Join(strings.Fields(version), " "), nil
}
