//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// function is an entry point of the library.
type function struct {
	name    string
	address uintptr
}

// library is a loaded MPI library.
type library struct {
	abi
	path string

	initThread, finalize, errorString, setErrhandler, getAttr         function
	commRank, commSize, commDup, commSplitType                        function
	isend, irecv, test, iprobe, recv, getCount                        function
	ibarrier, allgather, abort, exit                                  function
	sendInit, recvInit, start, requestFree                            function
	commGroup, groupIncl, groupFree, commCreateGroup, commFree        function
	ialltoall, ialltoallv                                             function
	winCreateDynamic, winSetErrhandler, winFree, winAttach, winDetach function
	winLockAll, winUnlockAll, winFlush, winSync, put, rget            function
	alltoallInit, alltoallvInit                                       function // MPI-4; they may be missing

	args [12]uintptr // reused, so that a call allocates nothing
	out  *outputs
	pins runtime.Pinner
	// fault is told of every call that fails.
	fault func(error)
}

// outputs is pinned memory for what calls return through pointers.
type outputs struct {
	handle uintptr
	word   uint64
	a, b   int32
	status status
	text   [1024]byte
}

func pointer[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// bind finds the entry points and the interface of an open library.
func bind(handle uintptr, path string) (*library, error) {
	l := &library{path: path, out: new(outputs)}
	l.pins.Pin(l.out)
	symbol := func(name string) uintptr {
		address, _ := purego.Dlsym(handle, name)
		return address
	}
	for _, f := range []struct {
		name string
		to   *function
	}{
		{"MPI_Init_thread", &l.initThread}, {"MPI_Finalize", &l.finalize}, {"MPI_Error_string", &l.errorString},
		{"MPI_Comm_set_errhandler", &l.setErrhandler}, {"MPI_Comm_get_attr", &l.getAttr},
		{"MPI_Comm_rank", &l.commRank}, {"MPI_Comm_size", &l.commSize}, {"MPI_Comm_dup", &l.commDup},
		{"MPI_Comm_split_type", &l.commSplitType}, {"MPI_Isend", &l.isend}, {"MPI_Irecv", &l.irecv},
		{"MPI_Test", &l.test}, {"MPI_Iprobe", &l.iprobe}, {"MPI_Recv", &l.recv},
		{"MPI_Get_count", &l.getCount}, {"MPI_Ibarrier", &l.ibarrier}, {"MPI_Allgather", &l.allgather},
		{"MPI_Send_init", &l.sendInit}, {"MPI_Recv_init", &l.recvInit}, {"MPI_Start", &l.start}, {"MPI_Request_free", &l.requestFree},
		{"MPI_Comm_group", &l.commGroup}, {"MPI_Group_incl", &l.groupIncl}, {"MPI_Comm_create_group", &l.commCreateGroup},
		{"MPI_Group_free", &l.groupFree}, {"MPI_Comm_free", &l.commFree},
		{"MPI_Ialltoall", &l.ialltoall}, {"MPI_Ialltoallv", &l.ialltoallv},
		{"MPI_Win_create_dynamic", &l.winCreateDynamic}, {"MPI_Win_set_errhandler", &l.winSetErrhandler}, {"MPI_Win_free", &l.winFree},
		{"MPI_Win_attach", &l.winAttach}, {"MPI_Win_detach", &l.winDetach}, {"MPI_Win_lock_all", &l.winLockAll},
		{"MPI_Win_unlock_all", &l.winUnlockAll}, {"MPI_Win_flush", &l.winFlush}, {"MPI_Win_sync", &l.winSync},
		{"MPI_Put", &l.put}, {"MPI_Rget", &l.rget}, {"MPI_Abort", &l.abort}, {"exit", &l.exit},
	} {
		*f.to = function{f.name, symbol(f.name)}
		if f.to.address == 0 {
			l.pins.Unpin()
			return nil, fmt.Errorf("%s is not an MPI-3 library: it has no %s", path, f.name)
		}
	}

	optional := func(name string) function {
		return function{"MPI_" + name, cmp.Or(symbol("MPI_"+name), symbol("MPIX_"+name))}
	}
	l.alltoallInit, l.alltoallvInit = optional("Alltoall_init"), optional("Alltoallv_init")

	if version := symbol("MPI_Abi_get_version"); version != 0 {
		l.invoke(version, pointer(&l.out.a), pointer(&l.out.b))
	}
	switch {
	case l.out.a >= 1:
		l.abi = standardABI
	case symbol("ompi_mpi_comm_world") != 0:
		l.abi = openMPIABI(symbol)
	default:
		l.abi = mpichABI
	}
	return l, nil
}

// invoke calls C. Every pointer among args must be to pinned memory.
func (l *library) invoke(address uintptr, args ...uintptr) int32 {
	code, _, _ := purego.SyscallN(address, l.args[:copy(l.args[:], args)]...)
	return int32(code)
}

// call invokes f and reports whether it succeeded.
func (l *library) call(f function, args ...uintptr) bool {
	code := l.invoke(f.address, args...)
	if code != 0 {
		l.invoke(l.errorString.address, uintptr(code), pointer(&l.out.text), pointer(&l.out.a))
		l.fault(fmt.Errorf("%s: %s", f.name, strings.Join(strings.Fields(unix.ByteSliceToString(l.out.text[:])), " ")))
	}
	return code == 0
}

// try returns the first fault of the calls in f, which otherwise would fail the world.
func (l *library) try(f func()) (err error) {
	defer func(fault func(error)) { l.fault = fault }(l.fault)
	l.fault = func(fault error) { err = cmp.Or(err, fault) }
	f()
	return err
}

// integer calls a function whose last argument receives an int.
func (l *library) integer(f function, comm uintptr) int {
	l.call(f, comm, pointer(&l.out.a))
	return int(l.out.a)
}

// handle calls a function whose last argument receives a handle. It returns 0 if the call fails.
func (l *library) handle(f function, args ...uintptr) uintptr {
	l.out.handle = 0
	n := copy(l.args[:], args)
	l.args[n] = pointer(&l.out.handle)
	if !l.call(f, l.args[:n+1]...) {
		return 0
	}
	return l.out.handle
}

// free calls a function that frees a handle.
func (l *library) free(f function, handle uintptr) {
	l.out.handle = handle
	l.call(f, pointer(&l.out.handle))
}

// finished tests a request. If it is over, its status is in l.out. A request that fails is never finished well:
// the fault has been told before this returns.
func (l *library) finished(request uintptr) bool {
	l.out.handle = request
	return !l.call(l.test, pointer(&l.out.handle), pointer(&l.out.a), pointer(&l.out.status)) || l.out.a != 0
}

// envelope returns the source and the tag of the last status.
func (l *library) envelope() (source, tag int) {
	return int(l.out.status[l.statusSource]), int(l.out.status[l.statusTag])
}

// probe looks for a message from any source, and leaves its status in l.out.
func (l *library) probe(comm uintptr) (source, tag int, found bool) {
	found = l.call(l.iprobe, uintptr(l.anySource), uintptr(l.anyTag), comm, pointer(&l.out.a), pointer(&l.out.status)) && l.out.a != 0
	source, tag = l.envelope()
	return source, tag, found
}

// tagLimit returns the largest tag.
func (l *library) tagLimit() int {
	l.call(l.getAttr, l.commWorld, uintptr(l.tagBound), pointer(&l.out.handle), pointer(&l.out.a))
	if l.out.a == 0 {
		return 32767 // the least that the standard allows
	}
	return int(**(**int32)(unsafe.Pointer(&l.out.handle)))
}

// gather returns every rank's value. It blocks, so all ranks of comm must be known to be on their way.
func gather[T any](l *library, comm uintptr, value T) []T {
	all := make([]T, l.integer(l.commSize, comm))
	var pins runtime.Pinner
	defer pins.Unpin()
	pins.Pin(&value)
	pins.Pin(&all[0])
	size := unsafe.Sizeof(value)
	l.call(l.allgather, pointer(&value), size, l.byteType, pointer(&all[0]), size, l.byteType, comm)
	return all
}
