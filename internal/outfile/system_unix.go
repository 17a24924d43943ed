//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"syscall"
)

// inheritOwner is best effort, in two steps: any member of a group may set it, but only root may set the user.
func inheritOwner(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(-1, int(stat.Gid))
		_ = f.Chown(int(stat.Uid), -1)
	}
}

// duplicate returns another handle on f, which shares its position.
func duplicate(f *os.File) (*os.File, error) {
	fd, err := syscall.Dup(int(f.Fd()))
	if err != nil {
		return nil, os.NewSyscallError("dup", err)
	}
	return os.NewFile(uintptr(fd), f.Name()), nil
}
