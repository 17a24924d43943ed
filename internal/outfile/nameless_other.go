//go:build !linux

package outfile

import (
	"errors"
	"io/fs"
	"os"
)

func createNameless(string, fs.FileMode) (*os.File, string) { return nil, "" }
func openNameless(string) *os.File                          { return nil }
func link(*os.File, string) error                           { return errors.ErrUnsupported }
