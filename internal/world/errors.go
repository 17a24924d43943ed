package world

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Errors that an [Error] may wrap.
var (
	ErrMismatch = errors.New("ranks disagree")
	ErrDeadlock = errors.New("deadlock")
	ErrPanic    = errors.New("panic")
	ErrInvalid  = errors.New("invalid call")
)

// Error says which rank went wrong, in which call, and how.
type Error struct {
	Call string // such as "grid.New"; empty for an error or a panic of the rank's own
	Rank int    // in the world, also when the call was on a part of it
	Err  error
}

func (e *Error) Error() string {
	if e.Call == "" {
		return fmt.Sprintf("rank %d: %v", e.Rank, e.Err)
	}
	return fmt.Sprintf("%s: rank %d: %v", e.Call, e.Rank, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Is makes ErrInvalid the kind of each error in a call that has no other.
func (e *Error) Is(target error) bool {
	return target == ErrInvalid && e.Call != "" && kindOf(e.Err) == 0
}

// Explain returns an error that has a kind, such as an error number of the system's, but only its own text.
func Explain(kind error, format string, args ...any) error {
	return &relayed{fmt.Sprintf(format, args...), kind}
}

// relayed is an error that came from another rank as text.
type relayed struct {
	text  string
	cause error
}

func (e *relayed) Error() string { return e.text }
func (e *relayed) Unwrap() error { return e.cause }

// sentinels keep their identity from rank to rank.
var sentinels = []error{nil, ErrMismatch, ErrDeadlock, ErrPanic, context.Canceled, context.DeadlineExceeded, errors.ErrUnsupported}

// kindOf returns the index of err's sentinel, or else its system error number negated, or else 0.
func kindOf(err error) int {
	if i := slices.IndexFunc(sentinels, func(s error) bool { return errors.Is(err, s) }); i > 0 {
		return i
	}
	number, _ := errors.AsType[syscall.Errno](err)
	return -int(number)
}

const (
	separator = "\x00"
	// maxText keeps an encoded error within a failure notice.
	maxText = 3800
)

// encode turns an error into text from which decode rebuilds its message, its Error and its kind.
func encode(err error) string {
	clean := func(err error) string {
		text := strings.ReplaceAll(err.Error(), separator, " ")
		return text[:min(len(text), maxText)]
	}
	parts := []string{clean(err), strconv.Itoa(kindOf(err))}
	if e, ok := errors.AsType[*Error](err); ok {
		parts = append(parts, e.Call, strconv.Itoa(e.Rank), clean(e.Err))
	}
	return strings.Join(parts, separator)
}

// decode also takes plain text, which is what a transport's own faults are.
func decode(text string) error {
	parts := strings.Split(text, separator)
	var cause error
	if len(parts) >= 2 {
		if kind, _ := strconv.Atoi(parts[1]); kind < 0 {
			cause = syscall.Errno(-kind)
		} else {
			cause = sentinels[kind]
		}
	}
	if len(parts) == 5 {
		rank, _ := strconv.Atoi(parts[3])
		cause = &Error{Call: parts[2], Rank: rank, Err: &relayed{parts[4], cause}}
	}
	return &relayed{parts[0], cause}
}
