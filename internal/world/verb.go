package world

// Verb is a public call that communicates. The list is part of the protocol: with it, a rank
// can name the call that a peer made in place of its own.
type Verb uint8

// The verbs.
const (
	verbReturn Verb = iota
	Barrier
	Split
	Broadcast
	AllReduce
	AllGather
	ExclusiveScan
	ExactSum
	ExactDot
	Alloc
	Free
	LoadTunings
	SaveTunings
	Summarize
	SpreadOf
	Trace

	GridNew
	GridPencil
	GridFromBox
	GridFastest
	GridScatter
	GridGather
	TransposeNew
	TransposeForward
	TransposeReverse
	TransposeClose
	InPlaceNew
	InPlaceForward
	InPlaceReverse
	InPlaceClose
	HaloNew
	HaloUpdate
	HaloAccumulate
	HaloClose

	RouteNew
	RouteFromGlobal
	RouteReplan
	RouteForward
	RouteReverse
	RouteReduce
	RouteForwardRagged
	RouteReverseRagged
	RouteSend
	RouteNumber
	RouteClose

	GSNew
	GSApply
	GSReduce
	GSBroadcast
	GSClose

	SparseNew
	SparseLike
	SparsePut
	SparseAccumulate
	SparseReserve
	SparseAssemble
	SparseAssembleEntries
	SparseAddDiagonal
	SparseCopy
	SparseTranspose
	SparseAdd
	SparseDot
	SparseMultiply
	SparseTrace
	SparseNorm
	SparseMaxNorm
	SparseGershgorin
	SparseChecksum
	SparseCount
	MtxRead
	MtxWrite
	MtxGuessBlockSize
	HexmeshRead

	FFTNew
	FFTForward
	FFTInverse
	FFTClose

	NpyOpen
	NpyRead
	NpyWrite
)

var verbNames = [...]string{
	verbReturn:    "the end of its function",
	Barrier:       "riffle.Barrier",
	Split:         "riffle.Split",
	Broadcast:     "riffle.Broadcast",
	AllReduce:     "riffle.AllReduce",
	AllGather:     "riffle.AllGather",
	ExclusiveScan: "riffle.ExclusiveScan",
	ExactSum:      "riffle.ExactSum",
	ExactDot:      "riffle.ExactDot",
	Alloc:         "riffle.Alloc",
	Free:          "riffle.Free",
	LoadTunings:   "riffle.LoadTunings",
	SaveTunings:   "riffle.Tunings.Save",
	Summarize:     "riffle.Summarize",
	SpreadOf:      "riffle.SpreadOf",
	Trace:         "the start of a trace",

	GridNew:          "grid.New",
	GridPencil:       "grid.Pencil",
	GridFromBox:      "grid.FromBox",
	GridFastest:      "grid.FastestPencils",
	GridScatter:      "grid.Scatter",
	GridGather:       "grid.Gather",
	TransposeNew:     "grid.NewTranspose",
	TransposeForward: "grid.Transpose.Forward",
	TransposeReverse: "grid.Transpose.Reverse",
	TransposeClose:   "grid.Transpose.Close",
	InPlaceNew:       "grid.NewInPlace",
	InPlaceForward:   "grid.InPlace.Forward",
	InPlaceReverse:   "grid.InPlace.Reverse",
	InPlaceClose:     "grid.InPlace.Close",
	HaloNew:          "grid.NewHalo",
	HaloUpdate:       "grid.Halo.Update",
	HaloAccumulate:   "grid.Halo.Accumulate",
	HaloClose:        "grid.Halo.Close",

	RouteNew:           "route.New",
	RouteFromGlobal:    "route.FromGlobal",
	RouteReplan:        "route.Plan.Replan",
	RouteForward:       "route.Forward",
	RouteReverse:       "route.Reverse",
	RouteReduce:        "route.Reduce",
	RouteForwardRagged: "route.ForwardRagged",
	RouteReverseRagged: "route.ReverseRagged",
	RouteSend:          "route.Send",
	RouteNumber:        "route.Number",
	RouteClose:         "route.Plan.Close",

	GSNew:       "gs.New",
	GSApply:     "gs.Apply",
	GSReduce:    "gs.Reduce",
	GSBroadcast: "gs.Broadcast",
	GSClose:     "gs.Plan.Close",

	SparseNew:             "blocksparse.New",
	SparseLike:            "blocksparse.Matrix.Like",
	SparsePut:             "blocksparse.Matrix.Put",
	SparseAccumulate:      "blocksparse.Matrix.Accumulate",
	SparseReserve:         "blocksparse.Matrix.Reserve",
	SparseAssemble:        "blocksparse.Matrix.Assemble",
	SparseAssembleEntries: "blocksparse.Matrix.AssembleEntries",
	SparseAddDiagonal:     "blocksparse.Matrix.AddDiagonal",
	SparseCopy:            "blocksparse.Copy",
	SparseTranspose:       "blocksparse.Transpose",
	SparseAdd:             "blocksparse.Add",
	SparseDot:             "blocksparse.Dot",
	SparseMultiply:        "blocksparse.Multiply",
	SparseTrace:           "blocksparse.Matrix.Trace",
	SparseNorm:            "blocksparse.Matrix.Norm",
	SparseMaxNorm:         "blocksparse.Matrix.MaxNorm",
	SparseGershgorin:      "blocksparse.Matrix.Gershgorin",
	SparseChecksum:        "blocksparse.Matrix.Checksum",
	SparseCount:           "blocksparse.Matrix.Count",
	MtxRead:               "mtx.Read",
	MtxWrite:              "mtx.Write",
	MtxGuessBlockSize:     "mtx.GuessBlockSize",
	HexmeshRead:           "hexmesh.Read",

	FFTNew:     "fft.New",
	FFTForward: "fft.Plan.Forward",
	FFTInverse: "fft.Plan.Inverse",
	FFTClose:   "fft.Plan.Close",

	NpyOpen:  "npy.Open",
	NpyRead:  "npy.Read",
	NpyWrite: "npy.Write",
}

func (v Verb) String() string { return verbNames[v] }
