package engine

import (
	"github.com/riffle-go/riffle/internal/kernel/index"
	"github.com/riffle-go/riffle/internal/mem"
	"github.com/riffle-go/riffle/internal/stats"
)

// detour is an operation's state for a side with a [Side.Via]. The lanes see the stage in place of the caller's fields.
type detour struct {
	via    *index.List
	fields [][]byte // the caller's
	stage  []byte
}

// divert points fields at a stage.
func (o *operation) divert(d *detour, via *index.List, fields [][]byte) (err error) {
	if via == nil || len(fields) == 0 || len(fields[0]) == 0 {
		return nil
	}
	size := len(fields[0])
	step := mem.RoundUp(size, mem.Line)
	if d.stage, err = o.plan.comm.Scratch().Take(step * len(fields)); err != nil {
		return err
	}
	d.via, d.fields = via, append(d.fields, fields...)
	for i := range fields {
		fields[i] = d.stage[i*step:][:size]
	}
	return nil
}

// enterStages fills the source's stage, and readies the destination's.
func (o *operation) enterStages() error {
	from, to := o.sides()
	if err := o.divert(&o.srcDetour, o.plan.vias[from], o.srcs); err != nil {
		return err
	}
	for i, field := range o.srcDetour.fields {
		via := o.srcDetour.via
		span := o.metered.Enter(stats.Pack)
		via.Scatter(o.srcs[i], field, index.Range{Hi: via.Len(), Width: o.width, Footprint: len(field) * o.plan.comm.CacheSharers()})
		span.End()
	}
	return o.divert(&o.dstDetour, o.plan.vias[to], o.dsts)
}

// leaveStages empties the destination's stage, if the operation succeeded, and gives both back.
func (o *operation) leaveStages(succeeded bool) {
	for i, field := range o.dstDetour.fields {
		if via := o.dstDetour.via; succeeded {
			span := o.metered.Enter(stats.Unpack)
			via.Gather(field, o.dsts[i], index.Range{Hi: via.Len(), Width: o.width, Footprint: o.footprint})
			span.End()
		}
	}
	for _, d := range [...]*detour{&o.srcDetour, &o.dstDetour} {
		if d.stage != nil {
			o.plan.comm.Scratch().Give(d.stage)
			clear(d.fields)
			*d = detour{fields: d.fields[:0]}
		}
	}
}
