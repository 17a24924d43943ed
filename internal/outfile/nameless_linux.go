package outfile

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// createNameless returns a file in dir that has no name, and a card by which the processes of this machine
// can open it. It returns nil where the file system cannot do that.
func createNameless(dir string, mode fs.FileMode) (f *os.File, card string) {
	f, err := os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return nil, ""
	}
	return f, pathOf(f) + " " + identify(pathOf(f))
}

// openNameless returns the card's file, or nil if it is out of this process's reach.
func openNameless(card string) *os.File {
	// On another machine, or in another container, the path is a stranger's.
	path, identity, _ := strings.Cut(card, " ")
	if identity == "" || identify(path) != identity {
		return nil
	}
	f, _ := os.OpenFile(path, os.O_WRONLY, 0)
	return f
}

func pathOf(f *os.File) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), f.Fd()) }

// identify tells a file without a name from every other on any machine, or returns "".
func identify(path string) string {
	var stat unix.Stat_t
	boot, err := os.ReadFile("/proc/sys/kernel/random/boot_id")
	if err != nil || unix.Stat(path, &stat) != nil || stat.Nlink != 0 {
		return ""
	}
	return fmt.Sprint(string(boot), stat.Dev, stat.Ino)
}

// link gives such a file a name.
func link(f *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, pathOf(f), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}
