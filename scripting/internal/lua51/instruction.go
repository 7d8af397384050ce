package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// instruction is one word of bytecode. From the highest bit down, it has one of these layouts:
//
//	opcode (6 bits)   A (8)   C (9)   B (9)
//	opcode (6 bits)   A (8)   Bx (18)
//
// A is a register. In most instructions B and C are operands: a register, or constantBit plus the index
// of a constant. In a jump, Bx is the distance plus maxJump.
type instruction uint32

const (
	constantBit = 1 << 8
	maxJump     = 1<<17 - 1
)

func (in instruction) opcode() int { return int(in >> 26) }
func (in instruction) a() int      { return int(in >> 18 & 0xff) }
func (in instruction) b() int      { return int(in & 0x1ff) }
func (in instruction) c() int      { return int(in >> 9 & 0x1ff) }
func (in instruction) bx() int     { return int(in & 0x3ffff) }
func (in instruction) jump() int   { return int(in&0x3ffff) - maxJump }

// operand returns the register or the constant that B or C names.
func operand(registers *window, constants []lua.LValue, index int) lua.LValue {
	if index >= constantBit {
		return constants[index-constantBit]
	}
	return registers[uint8(index)]
}

func opcode(frame *peek.Frame) int { return instruction(frame.Instruction()).opcode() }
