package schedule

import "fmt"

// The most ranks that [Row] and [New] take, which keeps a result within 128 MiB. [Partner] and [Round] have no limit.
const (
	MaxRowRanks   = 1 << 24
	MaxTableRanks = 1 << 12
)

// Row returns the partner of one rank in each round, in O(P) time and memory.
func Row(ranks, rank int) ([]int, error) {
	if err := checkRanks(ranks, MaxRowRanks); err != nil {
		return nil, fmt.Errorf("schedule.Row: %w", err)
	}
	if err := checkRank(ranks, rank); err != nil {
		return nil, fmt.Errorf("schedule.Row: %w", err)
	}
	return row(ranks, rank), nil
}

func row(ranks, rank int) []int {
	partners := make([]int, ranks)
	for round := range partners {
		partners[round] = Partner(ranks, rank, round)
	}
	return partners
}

func checkRanks(ranks, limit int) error {
	if ranks < 1 || ranks > limit {
		return fmt.Errorf("ranks is %d, want 1 to %d", ranks, limit)
	}
	return nil
}

func checkRank(ranks, rank int) error {
	if rank < 0 || rank >= ranks {
		return fmt.Errorf("rank is %d, want 0 to %d", rank, ranks-1)
	}
	return nil
}
