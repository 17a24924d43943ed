package route

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/arith"
	"github.com/riffle-go/riffle/internal/engine"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/world"
)

// samplesPerRank sets how evenly Number spreads its work: to within about one part in its square root.
const samplesPerRank = 32

// Key is any integer or floating-point type.
type Key = arith.Real

// Number gives dense global ids to keys that are spread over ranks, in any order and with any repeats. A key is
// stride elements, such as the two vertices of an edge. Its id is the number of distinct keys that are less, as
// [slices.Compare] orders them, so ids do not depend on the number of ranks or on who holds which key.
//
// It returns an id for each of this rank's keys, and the global count of distinct keys. It is collective.
func Number[K Key](c *riffle.Comm, keys []K, stride int, options ...riffle.Option) (ids []int64, total int64, err error) {
	comm := (*world.Comm)(c)
	defer engine.OneShot(comm, world.RouteNumber, options).End()
	keyType, _ := world.TypeOf[K](comm)
	var own settings
	common, err := engine.Settle(options, &own)
	if err = cmp.Or(err, common.RefuseLossy("keys"), world.CheckList(comm, "keys", keys)); own.hasIDs {
		err = errNoDestIDs
	} else if stride < 1 || len(keys)%stride != 0 {
		err = fmt.Errorf("the stride is %d, want 1 or more that divides the keys' length, %d", stride, len(keys))
	}
	if err := comm.Agree(world.RouteNumber, fmt.Sprintf("keys of %d x %v, %v", stride, keyType, common), err); err != nil {
		return nil, 0, err
	}

	// A sample sort takes each distinct key to the rank that counts its part of the order.
	sorter := keySorter[K]{stride: stride}
	mine, places := sorter.distinct(keys)
	destRanks, err := split(c, mine, stride)
	if err != nil {
		return nil, 0, err
	}
	r := unplanned(c)
	if err := r.build(world.RouteNumber, common, destRanks, settings{}, 0); err != nil {
		return nil, 0, err
	}
	arrived := make([]K, r.Len()*stride)
	if err := Forward(r, arrived, mine, stride); err != nil {
		return nil, 0, err
	}
	part, answers := sorter.distinct(arrived)
	count := int64(len(part) / stride)
	before, sum := []int64{count}, []int64{count}
	if err := cmp.Or(riffle.ExclusiveScan(c, before, riffle.Sum), riffle.AllReduce(c, sum, riffle.Sum)); err != nil {
		return nil, 0, err
	}
	for i := range answers {
		answers[i] += before[0]
	}
	numbers := make([]int64, r.Items())
	if err := Reverse(r, numbers, answers, 1); err != nil {
		return nil, 0, err
	}
	for i, place := range places {
		places[i] = numbers[place]
	}
	return places, sum[0], r.Close()
}

// split returns a rank for each of this rank's sorted keys, such that lesser keys go to lower ranks and each gets a like share.
func split[K Key](c *riffle.Comm, sorted []K, stride int) ([]int, error) {
	n := len(sorted) / stride
	key := func(keys []K, i int) []K { return keys[i*stride:][:stride] }
	total := []int{n}
	if err := riffle.AllReduce(c, total, riffle.Sum); err != nil {
		return nil, err
	}
	// One key from each stretch, which is as long on every rank.
	var sample []K
	random, stretch := rand.New(rand.NewPCG(uint64(c.Rank()), 0)), total[0]/(samplesPerRank*c.Size())+1
	for first := 0; first < n; first += stretch {
		if i := first + random.IntN(stretch); i < n {
			sample = append(sample, key(sorted, i)...)
		}
	}
	all, err := (*world.Comm)(c).Concatenate(world.Signature{Verb: world.RouteNumber}, mem.Bytes(sample))
	if err != nil {
		return nil, err
	}
	samples, _ := (&keySorter[K]{stride: stride}).distinct(mem.Slice[K](all))

	destRanks, count, start := mem.Make[int](n), len(samples)/stride, 0
	for below := 0; start < n; below++ {
		end := n
		if below < count {
			end = sort.Search(n, func(i int) bool { return slices.Compare(key(samples, below), key(sorted, i)) < 0 })
		}
		for rank := below * c.Size() / (count + 1); start < end; start++ {
			destRanks[start] = rank
		}
	}
	return destRanks, nil
}
