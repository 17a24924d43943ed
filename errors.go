package riffle

import "github.com/riffle-go/riffle/internal/world"

// Error says which rank went wrong, in which call, and how. [errors.As] finds it as a *Error.
//
//	Call string // such as "grid.New"; empty for an error or a panic of the rank's own
//	Rank int    // in the whole world, also after a Split
//	Err  error  // the cause, which Unwrap returns
type Error = world.Error

// The kinds of fault, for [errors.Is]. They keep their identity between processes, as do the system's
// error numbers, [errors.ErrUnsupported] and the errors of package context.
var (
	// ErrInvalid means that one rank's call was wrong in itself: an argument, a buffer, a file's contents, a closed plan, a missing or second Wait.
	ErrInvalid = world.ErrInvalid
	// ErrMismatch means that ranks made different calls, or passed different arguments where they must pass the same.
	ErrMismatch = world.ErrMismatch
	// ErrDeadlock means that ranks wait for each other in a circle. The message lists them.
	ErrDeadlock = world.ErrDeadlock
	// ErrPanic means that a rank panicked, or its goroutine exited. The message has the stack.
	ErrPanic = world.ErrPanic
)
