package main

import (
	"encoding/binary"
	"fmt"

	"github.com/riffle-go/riffle/internal/benchcase"
)

// A peer is a library that does one pattern's job.
type peer struct {
	name      string
	source    string   // its driver, in drivers/
	flags     []string // for the compiler and the linker
	prefixVar string   // names its install directory; empty for a packaged library
	debian    string   // the packages that hold a packaged library
	pkgConfig string   // the module that gives more flags, if any
	arguments func(benchcase.Case) []string
	input     func(benchcase.Case) ([]byte, error) // a file for the driver to read, if it needs one

	hybrid      bool // its install has its own MPI, it also runs on threads, and it has no variants
	extras      bool // it can run the pattern's extra cases
	threaded    bool // it runs as one process, with a thread for each rank
	setupTarget bool // riffle's set-up is compared with this peer's, not with the fastest
}

func peers(pattern string) []peer {
	fftw := peer{
		name:      "FFTW-MPI",
		source:    "transpose_fftw.c",
		flags:     []string{"-lfftw3_mpi", "-lfftw3f_mpi", "-lfftw3", "-lfftw3f"},
		debian:    "libfftw3-mpi-dev",
		arguments: transposeArguments,
	}
	fftwInPlace := fftw
	fftwInPlace.arguments = func(k benchcase.Case) []string { return append(transposeArguments(k), "variant=in-place") }
	return map[string][]peer{
		"transpose": {
			fftw,
			{
				name:      "dtFFT",
				source:    "transpose_dtfft.c",
				flags:     []string{"-ldtfft", "-lm"},
				prefixVar: "DTFFT_DIR",
				arguments: transposeArguments,
			},
		},
		"inplace":    {fftwInPlace},
		"collective": {{name: "MPI", source: "collective_mpi.c", debian: "libopenmpi-dev", arguments: shapeArguments}},
		"halo": {
			{name: "PETSc DMDA", source: "halo_petsc.c", debian: "libpetsc-real-dev", pkgConfig: "PETSc", arguments: shapeArguments},
			{name: "C on MPI", source: "halo_mpi.c", debian: "libopenmpi-dev", arguments: shapeArguments},
		},
		"route": {
			{
				name:        "PetscSF",
				source:      "route_petsc.c",
				debian:      "libpetsc-real-dev",
				pkgConfig:   "PETSc",
				arguments:   routeArguments,
				setupTarget: true,
			},
			{
				name:      "code_saturne",
				source:    "route_saturne.c",
				flags:     []string{"-DHAVE_CONFIG_H", "-I/usr/include/code_saturne", "-lsaturne"},
				debian:    "code-saturne-bin and code-saturne-include",
				arguments: routeArguments,
				extras:    true,
			},
			{
				name:      "C on MPI",
				source:    "route_mpi.c",
				debian:    "libopenmpi-dev",
				arguments: routeArguments,
			},
		},
		"gs": {
			{
				name:        "gslib",
				source:      "gs_gslib.c",
				flags:       []string{"-lgs", "-lm"},
				prefixVar:   "GSLIB_DIR",
				arguments:   gsArguments,
				input:       gsInput,
				extras:      true,
				setupTarget: true,
			},
			{
				name:      "PetscSF",
				source:    "gs_petsc.c",
				debian:    "libpetsc-real-dev",
				pkgConfig: "PETSc",
				arguments: gsArguments,
				input:     gsInput,
				extras:    true,
			},
		},
		"multiply": {
			{
				name:      "DBM",
				source:    "multiply_dbm.c",
				flags:     []string{"-lcp2k", "-lblas"},
				prefixVar: "CP2K_DIR",
				arguments: shapeArguments,
				hybrid:    true,
			},
			{
				name:      "DBCSR",
				source:    "multiply_dbcsr.c",
				flags:     []string{"-ldbcsr_c", "-ldbcsr", "-lblas"},
				prefixVar: "DBCSR_DIR",
				arguments: shapeArguments,
				hybrid:    true,
			},
		},
		"fft": {
			{
				name:      "FFTW threads",
				source:    "fft_fftw_threads.c",
				flags:     []string{"-fopenmp", "-lfftw3_omp", "-lfftw3f_omp", "-lfftw3", "-lfftw3f", "-lm"},
				debian:    "libfftw3-dev",
				arguments: fftArguments,
				extras:    true,
				threaded:  true,
			},
			{
				name:      "FFTW-MPI",
				source:    "fft_fftw_mpi.c",
				flags:     []string{"-lfftw3_mpi", "-lfftw3f_mpi", "-lfftw3", "-lfftw3f", "-lm"},
				debian:    "libfftw3-mpi-dev",
				arguments: fftArguments,
				extras:    true,
			},
			{
				name:      "dtFFT",
				source:    "fft_dtfft.c",
				flags:     []string{"-ldtfft", "-lm"},
				prefixVar: "DTFFT_DIR",
				arguments: fftArguments,
			},
			{
				name:      "heFFTe",
				source:    "fft_heffte.c",
				flags:     []string{"-lheffte", "-lm"},
				prefixVar: "HEFFTE_DIR",
				arguments: fftArguments,
			},
		},
	}[pattern]
}

func transposeArguments(k benchcase.Case) []string {
	return []string{fmt.Sprint("shape=", k.Shape), fmt.Sprint("size=", k.Element.Size())}
}

func routeArguments(k benchcase.Case) []string {
	return append([]string{fmt.Sprint("items=", k.Shape)}, k.Params.Fields()...)
}

func gsArguments(k benchcase.Case) []string {
	return append(transposeArguments(k), k.Params.Fields()...)
}

// gsInput returns the file that drivers/gs.h describes.
func gsInput(k benchcase.Case) ([]byte, error) {
	mesh, err := benchcase.NewMesh(k)
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, append([]int64{int64(mesh.PerElement)}, mesh.IDs(0, mesh.Len())...))
}

func shapeArguments(k benchcase.Case) []string {
	return append([]string{fmt.Sprint("shape=", k.Shape)}, k.Params.Fields()...)
}

func fftArguments(k benchcase.Case) []string {
	return append([]string{fmt.Sprint("shape=", k.Shape), fmt.Sprint("type=", k.Element)}, k.Params.Fields()...)
}
