package stats

import "time"

// Counts is what some calls have done on one rank.
type Counts struct {
	// Calls leaves out planning. A Start and its Wait are one call.
	Calls int64
	// Sent and Received are the bytes of items that went to other ranks and came from them, by any path and
	// before compression. Kept is those that went from this rank to itself. Planning is left out.
	Sent, Received, Kept int64
	// Packed is the part of Sent that went as messages, and Compressed is what that came to.
	Packed, Compressed int64
	// Messages counts all that this rank sent in calls, those that only give an address or a receipt too.
	// SetUpMessages counts those of planning.
	Messages, SetUpMessages int64

	SetUp   time.Duration // planning and tuning, with all their waiting
	Pack    time.Duration // from an array into a buffer, and compressing
	Copy    time.Duration // from array to array in one pass, on the rank that does the moving
	Wait    time.Duration // in an exchange with nothing to move: posting, polling and waiting
	Unpack  time.Duration // from a buffer into an array, and decompressing
	Compute time.Duration // the pattern's own work, such as transforms and products
}

// CompressionRatio returns Packed over Compressed, or 1 if nothing was packed.
func (c Counts) CompressionRatio() float64 {
	if c.Compressed == 0 {
		return 1
	}
	return float64(c.Packed) / float64(c.Compressed)
}

// Phase is what a call spends its time on.
type Phase uint8

// The phases, as in [Counts].
const (
	SetUp Phase = iota
	Pack
	Copy
	Wait
	Unpack
	Compute
	Phases // how many there are
)

func (p Phase) String() string {
	return [...]string{"set-up", "pack", "copy", "wait", "unpack", "compute"}[p]
}

// Time returns the time in a phase.
func Time(c *Counts, p Phase) *time.Duration {
	return [...]*time.Duration{&c.SetUp, &c.Pack, &c.Copy, &c.Wait, &c.Unpack, &c.Compute}[p]
}

const numbers = 8

func (c *Counts) numbers() [numbers]*int64 {
	return [...]*int64{&c.Calls, &c.Sent, &c.Received, &c.Kept, &c.Packed, &c.Compressed, &c.Messages, &c.SetUpMessages}
}

// combine replaces each of c's figures by f of it and d's.
func (c *Counts) combine(d *Counts, f func(a, b int64) int64) {
	theirs := d.numbers()
	for i, n := range c.numbers() {
		*n = f(*n, *theirs[i])
	}
	for p := range Phases {
		*Time(c, p) = time.Duration(f(int64(*Time(c, p)), int64(*Time(d, p))))
	}
}

func sum(a, b int64) int64 { return a + b }
