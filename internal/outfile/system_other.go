//go:build !unix

package outfile

import (
	"errors"
	"io/fs"
	"os"
)

func inheritOwner(*os.File, fs.FileInfo) {}

func duplicate(*os.File) (*os.File, error) { return nil, errors.New("it is also the standard output") }
