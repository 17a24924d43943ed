package riffle

import (
	"github.com/riffle-go/riffle/internal/compress"
	"github.com/riffle-go/riffle/internal/engine"
)

// Option trails a plan's constructor, or a call that plans and runs once. Every pattern takes those of this package,
// and some add their own, such as gs.Reproducible, which other patterns refuse. All ranks pass the same, but for
// [Named] and [Measured]. The options that describe a layout, a matrix or a file have types of their own.
type Option = engine.Option

// Method is a way to move a plan's data. It never changes a result. Pass one as an [Option], the same on all ranks.
// The environment variable RIFFLE_METHOD, a method's name in lower case, sets the default.
type Method = engine.Method

// The methods.
const (
	// Auto picks the fastest path for each pair of ranks in each call: one pass from array to array where
	// either is shared, a ring of shared chunks between other slices on one node, and messages between nodes.
	Auto = engine.Auto
	// Collective is one all-to-all, persistent where MPI offers it.
	Collective = engine.Collective
	// Pairwise posts all receives and then all sends, as persistent requests, and unpacks at the end.
	Pairwise = engine.Pairwise
	// Scheduled meets one partner at a time, in the order of package schedule.
	Scheduled = engine.Scheduled
	// Pipelined packs all, sends all, and unpacks each message as it arrives.
	Pipelined = engine.Pipelined
	// Fused packs one message and sends it, in schedule order, and unpacks each as it arrives.
	Fused = engine.Fused
	// Get packs all into a window, from which the receivers read it, and unpacks at the end.
	Get = engine.Get
	// GetPipelined is Get, but unpacks each part as it arrives.
	GetPipelined = engine.GetPipelined
	// GetFused is GetPipelined, but offers each part as soon as it is packed, in schedule order.
	GetFused = engine.GetFused
	// PutSignal writes into the receiver's slot, with a counter after the data, and has each slot acknowledged before its reuse.
	PutSignal = engine.PutSignal
	// Crystal combines all traffic into one bundle for each of log2(P) rounds. It suits many tiny messages on a
	// network where each message is costly.
	Crystal = engine.Crystal
)

// Methods returns every method, [Auto] first.
func Methods() []Method { return engine.Methods() }

// ScratchLimit caps the buffers of each of a plan's operations, at 16 KiB or more. Messages then go in as many parts as it takes.
func ScratchLimit(bytes int) Option {
	return engine.Setting[engine.Settings](func(s *engine.Settings) { s.Scratch, s.Capped = bytes, true })
}

func compression(mode compress.Mode) Option {
	return engine.Setting[engine.Settings](func(s *engine.Settings) { s.Compression = mode })
}

// Lossless compresses a plan's messages, and passes on as they are those that do not shrink. With [Auto], only messages
// between nodes are compressed. It pays on a slow network.
func Lossless() Option { return compression(compress.Lossless()) }

// AbsoluteError is [Lossless], except that each floating-point number may change by up to bound. NaN and infinities are kept.
// Only what is compressed changes, so results then depend on the partition and the method. Calls that need exact data refuse it.
func AbsoluteError(bound float64) Option { return compression(compress.AbsoluteError(bound)) }

// MantissaBits is [AbsoluteError], except that each number is rounded to a number of bits after the leading one.
func MantissaBits(bits int) Option { return compression(compress.MantissaBits(bits)) }

// Discovery is a way for ranks to learn, while planning, who sends to them. Pass one as an [Option], the same on all ranks.
// The default is DenseCounts up to 16 ranks and NBX above, or CrystalRouter with the [Crystal] method.
type Discovery = engine.Discovery

// The ways of discovery.
const (
	// DenseCounts sends a count to every rank.
	DenseCounts = engine.DenseCounts
	// NBX sends counts to true neighbours only, and ends with a barrier once all have been received.
	NBX = engine.NBX
	// CrystalRouter sends counts as [Crystal] sends data.
	CrystalRouter = engine.CrystalRouter
)
