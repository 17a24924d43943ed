//go:build linux && (amd64 || arm64) && !nompi

package mpi

import (
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/transport"
)

// persistent is a request that MPI sets up once or, where it cannot, a call that is made again each time.
type persistent struct {
	job     *job
	request uintptr
	again   function
	args    []uintptr
	buffers [][]byte // pinned while it runs; Go's heap does not move in between
}

func (j *job) newPersistent(buffers ...[]byte) *persistent {
	p := j.persistents.Get()
	p.job, p.request, p.buffers, j.loose = j, 0, append(p.buffers[:0], buffers...), true
	return p
}

func (p *persistent) Start() transport.Transfer {
	l, t := p.job.lib, p.job.newTransfer(false, p.buffers...)
	if p.request == 0 {
		t.add(l.handle(p.again, p.args...))
		return t
	}
	l.out.handle = p.request
	if l.call(l.start, pointer(&l.out.handle)) {
		p.request = l.out.handle // Open MPI may replace it
		t.add(p.request)
	}
	return t
}

func (p *persistent) Close() {
	if l := p.job.lib; p.request != 0 {
		l.free(l.requestFree, p.request)
	}
	clear(p.buffers)
	p.job.persistents.Put(p)
}

func (j *job) Listen(from int, buffer []byte) (int, transport.Persistent) {
	j.channelTag = (j.channelTag + 1) % j.maxTag
	return j.channelTag, j.channel(j.lib.recvInit, from, j.channelTag, buffer)
}

func (j *job) Connect(to, tag int, data []byte) transport.Persistent {
	return j.channel(j.lib.sendInit, to, tag, data)
}

func (j *job) channel(f function, peer, tag int, data []byte) *persistent {
	p := j.newPersistent(data)
	p.again, p.args = f, append(p.args[:0], mem.Address(data), uintptr(len(data)), j.lib.byteType, uintptr(peer), uintptr(tag), j.channelComm)
	p.request = j.lib.handle(f, p.args...)
	return p
}
