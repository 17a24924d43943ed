// Package transporttest checks that a transport keeps the promises of package transport.
package transporttest

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// Run checks one end of a fresh world, which it leaves failed. Every rank runs it at once.
func Run(t transport.Transport) error {
	s := &suite{Transport: t, me: t.Rank(), next: (t.Rank() + 1) % t.Size(), previous: (t.Rank() + t.Size() - 1) % t.Size()}
	for _, check := range []struct {
		name string
		run  func() error
	}{
		{"notes", s.notes}, {"bulk", s.bulk}, {"memory", s.memory}, {"channels", s.channels}, {"groups", s.groups},
		{"parking", s.parking}, {"failure", s.failure},
	} {
		s.step++
		if err := check.run(); err != nil {
			return fmt.Errorf("rank %d: %s: %w", s.me, check.name, err)
		}
	}
	return nil
}

type suite struct {
	transport.Transport
	me, next, previous int
	step               uint64
	inbox              []transport.Note
}

func (s *suite) poll() {
	n := s.Poll()
	if n == nil {
		s.Yield()
		return
	}
	s.inbox = append(s.inbox, transport.Note{From: n.From, Header: n.Header, Body: slices.Clone(n.Body)})
}

func (s *suite) post(to int, words [3]uint64, body []byte) {
	for !s.Post(to, &transport.Header{Call: s.step, Signature: words}, body) {
		s.poll()
	}
}

// take returns the next note of this step from a rank.
func (s *suite) take(from int) transport.Note {
	for {
		if i := slices.IndexFunc(s.inbox, func(n transport.Note) bool { return n.From == from && n.Call == s.step }); i >= 0 {
			n := s.inbox[i]
			s.inbox = slices.Delete(s.inbox, i, i+1)
			return n
		}
		s.poll()
	}
}

func (s *suite) barrier() {
	for rank := range s.Size() {
		s.post(rank, [3]uint64{}, nil)
	}
	for rank := range s.Size() {
		s.take(rank)
	}
	for s.Unsent() > 0 {
		s.poll()
	}
}

func pattern(rank, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(i*7 + i>>8 + rank*31 + n)
	}
	return b
}

// notes sends more than any mailbox holds, of all sizes, between all ranks.
func (s *suite) notes() error {
	const count = 600
	size := func(i, peer int) int {
		return []int{0, 1, 64, 65, 1000, transport.MaxBody, s.NoteLimit(peer) * (1 - min(1, i/40)), 8}[i%8]
	}
	for i := range count {
		for to := range s.Size() {
			s.post(to, [3]uint64{uint64(i), 1 << 63, uint64(to)}, pattern(s.me, size(i, to)))
		}
	}
	for i := range count {
		for from := range s.Size() {
			if n := s.take(from); n.Signature != [3]uint64{uint64(i), 1 << 63, uint64(s.me)} || !bytes.Equal(n.Body, pattern(from, size(i, from))) {
				return fmt.Errorf("note %d from rank %d has header %v and %d bytes", i, from, n.Header, len(n.Body))
			}
		}
	}
	return nil
}

// bulk receives in another order than it sends, and asks after no send until all has arrived: Poll alone must move them.
func (s *suite) bulk() error {
	sizes := []int{1, 100000, 3<<20 + 1}
	var sends []transport.Transfer
	var tags [3]uint64
	for i, size := range sizes {
		tag, t := s.Send(s.next, pattern(s.me, size))
		tags[i], sends = uint64(tag), append(sends, t)
	}
	s.post(s.next, tags, nil)
	runtime.GC() // only the transport holds the data now
	tags = s.take(s.previous).Signature
	for i, size := range slices.Backward(sizes) {
		got := make([]byte, size)
		s.await(s.Receive(s.previous, int(tags[i]), got))
		if !bytes.Equal(got, pattern(s.previous, size)) {
			return fmt.Errorf("the transfer of %d bytes is wrong", size)
		}
	}
	s.barrier()
	s.await(sends...)
	return nil
}

func (s *suite) memory() error {
	if !s.Near(s.me) {
		return errors.New("the rank is not near itself")
	}
	for _, size := range []int{10, 5 << 20, 10, 20 << 20} {
		block, err := s.Alloc(size)
		if err != nil {
			return err
		}
		if len(block) != size || mem.Address(block)%uintptr(mem.Alignment(size)) != 0 || bytes.Count(block, []byte{0}) != size {
			return fmt.Errorf("a block of %d bytes is not whole, aligned and zero", size)
		}
		// The next rank reads the block's last two bytes, and writes their sum into one.
		tail := block[size-2:]
		tail[0], tail[1] = byte(s.me), 100
		s.post(s.next, [3]uint64{uint64(s.Locate(tail))}, nil)
		if at := transport.Address(s.take(s.previous).Signature[0]); s.Near(s.previous) && s.Enter() {
			theirs := s.Reach(s.previous, at, 2)
			theirs[1] += theirs[0]
			s.Leave()
		}
		if s.barrier(); s.Near(s.next) && tail[1] != byte(100+s.me) {
			return fmt.Errorf("rank %d left %d in shared memory", s.next, tail[1])
		}
		s.Free(block)
	}

	near := 0
	for rank := range s.Size() {
		if s.Near(rank) {
			near++
		}
	}
	s.Reserve(3)
	if s.barrier(); s.Reserve(0) < int64(3*near) {
		return fmt.Errorf("%d ranks reserved 3 bytes each, but the sum is %d", near, s.Reserve(0))
	}
	return nil
}

// parking passes a note round the ranks while they sleep. A missed wake-up shows as a test that does not end.
func (s *suite) parking() error {
	s.barrier()
	if s.me == 0 {
		time.Sleep(5 * time.Millisecond)
		s.post(s.next, [3]uint64{}, nil)
	}
	for s.poll(); len(s.inbox) == 0; s.poll() {
		s.Park(time.Second, time.Hour, false)
	}
	if s.take(s.previous); s.me != 0 {
		s.post(s.next, [3]uint64{}, nil)
	}
	s.barrier()
	return nil
}

// failure has rank 0 fail with a send unreceived, while rank 1 is in its memory.
func (s *suite) failure() error {
	const notice = "out of cheese"
	block, err := s.Alloc(8)
	if err != nil {
		return err
	}
	if s.Notice() != "" {
		return fmt.Errorf("there is a notice already: %s", s.Notice())
	}
	s.barrier()
	visited := s.Size() > 1 && s.Near(0) && s.Near(1)
	switch {
	case s.me == 0:
		if visited {
			s.post(1, [3]uint64{uint64(s.Locate(block))}, nil)
			s.take(1)
		}
		for rank := 1; rank < s.Size(); rank++ {
			s.take(rank)
		}
		s.Send(s.next, make([]byte, 1<<20))
		if s.Fail(notice); visited && mem.Slice[atomic.Int64](block)[0].Load() != 1 {
			return errors.New("a visit outlasted Fail")
		}
	case s.me == 1 && visited:
		at := transport.Address(s.take(0).Signature[0])
		if !s.Enter() {
			return errors.New("a visit was refused before the failure")
		}
		s.post(0, [3]uint64{}, nil)
		s.post(0, [3]uint64{}, nil)
		s.awaitNotice()
		time.Sleep(5 * time.Millisecond)
		mem.Slice[atomic.Int64](s.Reach(0, at, 8))[0].Store(1)
		s.Leave()
	default:
		s.post(0, [3]uint64{}, nil)
	}
	s.awaitNotice()
	if s.Fail("a later notice"); s.Notice() != notice || s.Enter() {
		return fmt.Errorf("the notice is %q, or a visit is still allowed", s.Notice())
	}
	return nil
}

func (s *suite) awaitNotice() {
	for s.poll(); s.Notice() == ""; s.poll() {
		s.Park(time.Second, time.Hour, false)
	}
}
