package route

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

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
	if err = cmp.Or(err, common.RefuseLossy("keys")); own.hasIDs {
		err = errNoDestIDs
	} else if stride < 1 || len(keys)%stride != 0 {
		err = fmt.Errorf("the stride is %d, want 1 or more that divides the keys' length, %d", stride, len(keys))
	}
	if err := comm.Agree(world.RouteNumber, fmt.Sprintf("keys of %d x %v, %v", stride, keyType, common), err); err != nil {
		return nil, 0, err
	}

	// A sample sort takes each distinct key to the rank that counts its part of the order.
	mine, places := distinct(keys, stride)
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
	part, answers := distinct(arrived, stride)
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

// distinct returns the distinct keys in order, and each key's place among them.
func distinct[K Key](keys []K, stride int) (sorted []K, places []int64) {
	type entry struct {
		head K // most comparisons need no more
		at   int
	}
	entries := make([]entry, len(keys)/stride)
	for i := range entries {
		entries[i] = entry{keys[i*stride], i}
	}
	key := func(e entry) []K { return keys[e.at*stride:][:stride] }
	compare := func(a, b entry) int {
		if order := cmp.Compare(a.head, b.head); order != 0 || stride == 1 {
			return order
		}
		return slices.Compare(key(a), key(b))
	}
	slices.SortFunc(entries, compare)
	places = make([]int64, len(entries))
	place := int64(-1)
	for i, e := range entries {
		if i == 0 || compare(entries[i-1], e) != 0 {
			sorted, place = append(append(sorted, e.head), key(e)[1:]...), place+1
		}
		places[e.at] = place
	}
	return sorted, places
}

// split returns a rank for each of this rank's sorted keys, such that lesser keys go to lower ranks and each gets a like share.
func split[K Key](c *riffle.Comm, sorted []K, stride int) ([]int, error) {
	total := []int{len(sorted) / stride}
	if err := riffle.AllReduce(c, total, riffle.Sum); err != nil {
		return nil, err
	}
	var sample []K
	random := rand.New(rand.NewPCG(uint64(c.Rank()), 0))
	for key := range slices.Chunk(sorted, stride) {
		if random.IntN(total[0]) < samplesPerRank*c.Size() {
			sample = append(sample, key...)
		}
	}
	all, err := (*world.Comm)(c).Concatenate(world.Signature{Verb: world.RouteNumber}, mem.Bytes(sample))
	if err != nil {
		return nil, err
	}
	samples, _ := distinct(mem.Slice[K](all), stride)

	destRanks := make([]int, 0, len(sorted)/stride)
	count, below := len(samples)/stride, 0
	for key := range slices.Chunk(sorted, stride) {
		for below < count && slices.Compare(samples[below*stride:][:stride], key) < 0 {
			below++
		}
		destRanks = append(destRanks, below*c.Size()/(count+1))
	}
	return destRanks, nil
}
