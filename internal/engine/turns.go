package engine

import (
	"slices"

	"github.com/riffle-go/riffle/schedule"
)

// FollowSchedule makes p turn to its neighbours in schedule order, whatever its method, until it is given other selections.
func (p *Plan) FollowSchedule() {
	when := func(i int) int { return schedule.Round(p.comm.Size(), p.comm.Rank(), p.neighbours[i].rank) }
	slices.SortFunc(p.order, func(i, j int) int { return when(i) - when(j) })
	for turn, i := range p.order {
		p.neighbours[i].turn = turn
	}
}
