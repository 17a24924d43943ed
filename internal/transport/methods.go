package transport

// MaxMessage is the most bytes in a channel's message, a one-sided call, or one side of an all-to-all.
const MaxMessage = 1<<31 - 1

// The primitives in this file serve the exchange methods other than Auto. They work only on buffers that are
// riffle's own, so a failure leaves them as they are.

// Persistent is a transfer that is set up once and run many times, one run at a time.
type Persistent interface {
	Start() Transfer
	Close()
}

// Channels are persistent messages. The receiver starts first, and then tells the sender so, and the tag, in a note.
type Channels interface {
	Listen(from int, buffer []byte) (tag int, p Persistent)
	// Connect sends data, which may be shorter than the receiver's buffer.
	Connect(to, tag int, data []byte) Persistent
}

// Groups gives sets of ranks what they can only do together.
type Groups interface {
	// Group joins the members, which all call it with the same id, once. It may wait for them.
	Group(id uint64, members []int) (Group, error)
}

// Group counts ranks by their place among its members.
type Group interface {
	// AllToAll sets up an exchange of blocks. All members set up, and start, theirs in the same order,
	// and have one running at a time. With plain, all blocks everywhere are of one size, and adjoin.
	AllToAll(send, receive Blocks, plain bool) Persistent
	// Window opens the group to one-sided calls. All members call it, once. It may wait for them.
	Window() (Window, error)
	// Free ends the group, and its window, which has no block attached. All members call it. It may wait for them.
	Free()
}

// Blocks is a part of a buffer for each member of a group.
type Blocks struct {
	Bytes          []byte
	Starts, Counts []int32
}

// Window is one-sided access to memory from Alloc, for ranks that are not near.
type Window interface {
	// Attach returns the address by which others reach a block, until Detach.
	Attach(block []byte) (Address, error)
	Detach(block []byte)
	Get(into []byte, member int, at Address) Transfer
	// Put starts to write data, which is part of an attached block and must stay as it is until the next Signal to that member.
	Put(member int, at Address, data []byte)
	// Signal stores a word after all earlier Puts to the member have landed. It may wait for the member to Poll.
	Signal(member int, at Address, value uint64)
	// Sync lets this rank's loads see what others have put.
	Sync()
}
