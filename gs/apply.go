package gs

import (
	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/kernel/fold"
	"github.com/riffle-go/riffle/internal/world"
)

// Apply replaces every entry of each field by op over all copies of its id. Complex numbers have only Sum and Product.
// It is collective.
func Apply[T riffle.Number](g *Plan, op riffle.Op, fields ...[]T) error {
	return engine.Wait(StartApply(g, op, fields...))
}

// Reduce is the first half of [Apply]: only the owners get the result, and other entries stay as they are. It is collective.
func Reduce[T riffle.Number](g *Plan, op riffle.Op, fields ...[]T) error {
	return engine.Wait(StartReduce(g, op, fields...))
}

// Broadcast is the second half of [Apply]: every entry gets the value of its id's owner. It is collective.
func Broadcast[T riffle.Number](g *Plan, fields ...[]T) error {
	return engine.Wait(StartBroadcast(g, fields...))
}

// StartApply begins an [Apply] without waiting for any rank, and does the part that needs none while the exchange is under way.
// The fields are riffle's until Wait returns. Several operations, on different fields, may be in flight on one plan. It is collective.
func StartApply[T riffle.Number](g *Plan, op riffle.Op, fields ...[]T) (riffle.Request, error) {
	return start(g, world.GSApply, op, fields)
}

// StartReduce begins a [Reduce], as [StartApply] does an Apply. It is collective.
func StartReduce[T riffle.Number](g *Plan, op riffle.Op, fields ...[]T) (riffle.Request, error) {
	return start(g, world.GSReduce, op, fields)
}

// StartBroadcast begins a [Broadcast], as [StartApply] does an Apply. It is collective.
func StartBroadcast[T riffle.Number](g *Plan, fields ...[]T) (riffle.Request, error) {
	return start(g, world.GSBroadcast, fold.First, fields)
}
