package transporttest

import (
	"bytes"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

func (s *suite) await(transfers ...transport.Transfer) {
	for _, t := range transfers {
		for !t.Done() {
			s.poll()
		}
	}
}

func (s *suite) channels() error {
	const size = 70000
	in, out := make([]byte, size+10), make([]byte, size)
	tag, listener := s.Listen(s.previous, in)
	defer listener.Close()
	var sender transport.Persistent
	for round := range 3 {
		receive := listener.Start()
		s.post(s.previous, [3]uint64{uint64(tag)}, nil)
		if theirs := int(s.take(s.next).Signature[0]); sender == nil {
			sender = s.Connect(s.next, theirs, out)
			defer sender.Close()
		}
		copy(out, pattern(s.me+round, size))
		if s.await(sender.Start(), receive); !bytes.Equal(in[:size], pattern(s.previous+round, size)) {
			return fmt.Errorf("round %d is wrong", round)
		}
	}
	return nil
}

// groups numbers the members backwards, so that a place taken for a rank shows.
func (s *suite) groups() error {
	place := func(rank int) int { return s.Size() - 1 - rank }
	members := make([]int, s.Size())
	for rank := range members {
		members[place(rank)] = rank
	}
	s.barrier()
	g, err := s.Group(1, members)
	if err != nil {
		return err
	}
	for _, plain := range []bool{true, false} {
		block := func(from, to int) []byte {
			if plain {
				return pattern(from+2*to, 100)
			}
			return pattern(from, 3000*((from+2*to)%3))
		}
		var send, want transport.Blocks
		add := func(b *transport.Blocks, data []byte) {
			b.Starts, b.Counts, b.Bytes = append(b.Starts, int32(len(b.Bytes))), append(b.Counts, int32(len(data))), append(b.Bytes, data...)
		}
		for _, rank := range members {
			add(&send, block(s.me, rank))
			add(&want, block(rank, s.me))
		}
		receive := transport.Blocks{Bytes: make([]byte, len(want.Bytes)), Starts: want.Starts, Counts: want.Counts}
		exchange := g.AllToAll(send, receive, plain)
		for range 2 {
			clear(receive.Bytes)
			if s.await(exchange.Start()); !bytes.Equal(receive.Bytes, want.Bytes) {
				return fmt.Errorf("the all-to-all is wrong, with plain %v", plain)
			}
		}
		exchange.Close()
	}
	if s.Size() > 1 {
		if err := s.window(g, place(s.next)); err != nil {
			return err
		}
	}
	s.barrier()
	g.Free()
	return nil
}

// window has a block of a counter, what the next rank is sent, and what the previous one sends.
func (s *suite) window(g transport.Group, next int) error {
	const size = 5000
	s.barrier()
	w, err := g.Window()
	if err != nil {
		return err
	}
	block, err := s.Alloc(8 + 2*size)
	if err != nil {
		return err
	}
	copy(block[8:], pattern(s.me, size))
	own, err := w.Attach(block)
	if err != nil {
		return err
	}
	s.post(s.previous, [3]uint64{uint64(own)}, nil)
	theirs, got := transport.Address(s.take(s.next).Signature[0]), make([]byte, size)
	s.await(w.Get(got, next, theirs+8))
	w.Put(next, theirs+8+size, block[8:][:size])
	w.Signal(next, theirs, 77)
	for mem.Slice[atomic.Uint64](block)[0].Load() != 77 {
		s.poll()
	}
	if w.Sync(); !bytes.Equal(got, pattern(s.next, size)) || !bytes.Equal(block[8+size:], pattern(s.previous, size)) {
		return errors.New("one-sided data is wrong")
	}
	s.barrier()
	w.Detach(block)
	s.Free(block)
	return nil
}
