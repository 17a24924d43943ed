//go:build linux

package faults

import (
	"context"
	"io/fs"
	"syscall"

	"github.com/riffle-go/riffle"
)

// A fault is something that the culprit does wrong in one call.
type fault struct {
	name string
	is   []error  // the error wraps one of these
	says []string // and has one of these texts
}

var (
	mismatch = []error{riffle.ErrMismatch}
	invalid  = []error{riffle.ErrInvalid}

	otherShape  = &fault{name: "another shape", is: mismatch}
	otherType   = &fault{name: "another type", is: mismatch}
	otherStride = &fault{name: "another stride", is: mismatch}
	otherOp     = &fault{name: "another operation", is: mismatch}
	otherMethod = &fault{name: "another method", is: mismatch}
	otherRoot   = &fault{name: "another root", is: mismatch}
	otherPath   = &fault{name: "another path", is: mismatch}
	otherPlan   = &fault{name: "another plan", is: mismatch}
	otherFields = &fault{"another field count", mismatch, []string{"2 fields"}}

	badValue         = &fault{"a value out of range", invalid, []string{"want"}}
	missingFile      = &fault{"a missing file", []error{fs.ErrNotExist}, []string{"no such file"}}
	tooLarge         = &fault{"more than there is", []error{syscall.ENOMEM}, []string{"do not fit"}}
	shortDestination = &fault{"short destination", invalid, []string{"length", "offsets"}}
	shortSource      = &fault{"short source", invalid, []string{"length", "offsets"}}
	overlap          = &fault{"overlap", invalid, []string{"overlaps"}}
	freedDestination = &fault{"freed destination", invalid, []string{"riffle.Free has taken back", "free already"}}
	freedSource      = &fault{"freed source", invalid, []string{"riffle.Free has taken back"}}
	freedList        = &fault{"freed list", invalid, []string{"riffle.Free has taken back"}}
	busyDestination  = &fault{"destination in flight", invalid, []string{"in use by route.Forward"}}
	busySource       = &fault{"source in flight", invalid, []string{"in use by route.Forward"}}

	unmeasured     = &fault{"a plan that is not measured", invalid, []string{"not measured"}}
	closedPlan     = &fault{"closed plan", invalid, []string{"the plan is closed"}}
	closedInFlight = &fault{"closed in flight", invalid, []string{"an operation in flight"}}
	noWait         = &fault{"no Wait", invalid, []string{"returned without waiting"}}
	twoWaits       = &fault{"two Waits", invalid, []string{"waited for already"}}

	skipped     = &fault{name: "skipped", is: mismatch}
	swapped     = &fault{name: "swapped with the next", is: mismatch}
	crossed     = &fault{"swapped with a call on another Comm", []error{riffle.ErrDeadlock, riffle.ErrMismatch}, []string{"rank 1 waits in riffle.Barrier for rank", "in another order"}}
	earlyReturn = &fault{"early return", mismatch, []string{"returned without making this call"}}
	ownError    = &fault{"error returned", []error{syscall.EDOM}, []string{"diverged"}}
	panicked    = &fault{"panic", []error{riffle.ErrPanic}, []string{"nil map"}}
	exited      = &fault{"Goexit", []error{riffle.ErrPanic}, []string{"its goroutine exited"}}
	cancelled   = &fault{"cancelled", []error{context.Canceled}, []string{"canceled"}}
)
