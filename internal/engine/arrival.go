package engine

// arrive takes the items from a chunk, up to position hi. Those that come out of turn wait in staging.
func (o *operation) arrive(l *lane, data []byte, hi int) {
	lo := l.moved
	l.moved = hi
	if !o.ordered() || l.written == lo && o.hasTurn() == l {
		o.unpack(l, data)
	} else {
		copy(l.stage(l.total * o.width)[lo*o.width:], data)
	}
}

// unpack hands on the packed items that have arrived since it last did.
func (o *operation) unpack(l *lane, data []byte) {
	o.pieces(l, l.written, l.moved, func(field int, p Piece) {
		o.write(l, field, p, data[:p.bytes()])
		data = data[p.bytes():]
	})
	if l.written = l.moved; l.written == l.total {
		o.complete(l)
	}
}

// write is where every arriving piece ends, unless the peer pushed it or the transport put it in place.
func (o *operation) write(l *lane, field int, p Piece, data []byte) {
	p.Footprint, p.Reduce, p.operands = o.footprint, o.Reduce, &o.operands
	l.selection.Write(o.dsts[field], data, p)
}

// hasTurn returns the incoming lane from the lowest rank that is still open, or nil.
func (o *operation) hasTurn() *lane {
	for ; o.next < len(o.pairs); o.next++ {
		if l := &o.pairs[o.next].in; l.open {
			return l
		}
	}
	return nil
}

// advanceOrdered hands on what has been waiting for its turn.
func (o *operation) advanceOrdered() bool {
	switch l := o.hasTurn(); {
	case l == nil:
		return false
	case l.direct():
		return o.moveDirect(l, l.total)
	case l.written < l.moved:
		o.unpack(l, l.staging[l.written*o.width:])
		return true
	default:
		return false
	}
}
