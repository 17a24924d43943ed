package vec

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Prefetch asks for the line at m. One that is to be written is also taken away from other cores, which spares the store a second wait.
func Prefetch(m operand.Mem, writing bool) {
	if !writing {
		build.PREFETCHT0(m)
		return
	}
	build.LEAQ(m, reg.RAX)
	// PREFETCHW (AX), which the assembler lacks.
	build.Instruction(&ir.Instruction{Opcode: "WORD", Operands: []operand.Op{operand.U16(0x0d0f)}, Inputs: []operand.Op{reg.RAX}})
	build.Instruction(&ir.Instruction{Opcode: "BYTE", Operands: []operand.Op{operand.U8(0x08)}})
}
