package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/number"
)

// This file has the operators in full, for the operands that the loop does not handle itself.

const doArithmetic = "perform arithmetic on"

// operandError blames an operand of the running instruction.
func (t *thread) operandError(action string, value lua.LValue, operand int) {
	Raise(t.state, "%s", attempt(action, value, operandName(t.Frame(), operand)))
}

func (t *thread) binaryMetamethod(left, right lua.LValue, event string) lua.LValue {
	if method := metafield(t.state, left, event); !isNil(method) {
		return method
	}
	return metafield(t.state, right, event)
}

var arithmeticOperators = [...]struct {
	event   string
	operate func(a, b float64) float64
}{
	lua.OP_ADD: {"__add", func(a, b float64) float64 { return a + b }},
	lua.OP_SUB: {"__sub", func(a, b float64) float64 { return a - b }},
	lua.OP_MUL: {"__mul", func(a, b float64) float64 { return a * b }},
	lua.OP_DIV: {"__div", func(a, b float64) float64 { return a / b }},
	lua.OP_MOD: {"__mod", number.Mod},
	lua.OP_POW: {"__pow", number.Pow},
}

func (t *thread) arithmetic(opcode int, left, right lua.LValue) lua.LValue {
	if result := t.vm.shortcuts.Arithmetic(opcode, left, right); result != nil {
		return result
	}
	operator := &arithmeticOperators[opcode]
	a, leftIsNumber := asNumber(left)
	if leftIsNumber {
		if b, ok := asNumber(right); ok {
			return t.vm.Number(operator.operate(a, b))
		}
	}
	method := t.binaryMetamethod(left, right, operator.event)
	if isNil(method) && leftIsNumber {
		t.operandError(doArithmetic, right, 1)
	} else if isNil(method) {
		t.operandError(doArithmetic, left, 0)
	}
	return t.call1(method, left, right)
}

func (t *thread) negate(value lua.LValue) lua.LValue {
	if n, ok := asNumber(value); ok {
		return t.vm.Number(-n)
	}
	method := metafield(t.state, value, "__unm")
	if isNil(method) {
		t.operandError(doArithmetic, value, 0)
	}
	return t.call1(method, value)
}

// length is # for anything but a table.
func (t *thread) length(value lua.LValue) lua.LValue {
	if text, ok := value.(lua.LString); ok {
		return t.vm.Number(float64(len(text)))
	}
	if collection := AsCollection(value); collection != nil {
		return t.vm.Number(float64(collection.Len(t.state)))
	}
	method := metafield(t.state, value, "__len")
	if isNil(method) {
		t.operandError("get length of", value, 0)
	}
	return t.call1(method, value, lua.LNil)
}

// concat folds n registers from the right, joining each run of strings and numbers at once.
func (t *thread) concat(base, n int) lua.LValue {
	for n > 1 {
		values, first := t.AllRegisters()[base:base+n], n
		for first > 0 && lua.LVCanConvToString(values[first-1]) {
			first--
		}
		if n-first >= 2 {
			values[first] = lua.LString(t.vm.join(values[first:]))
			n = first + 1
			continue
		}
		left, right := values[n-2], values[n-1]
		method := t.binaryMetamethod(left, right, "__concat")
		if isNil(method) && lua.LVCanConvToString(left) {
			t.operandError("concatenate", right, n-1)
		} else if isNil(method) {
			t.operandError("concatenate", left, n-2)
		}
		result := t.call1(method, left, right)
		n--
		t.AllRegisters()[base+n-1] = result
	}
	return t.AllRegisters()[base]
}

func (vm *VM) join(parts []lua.LValue) string {
	const usualNumber = 8
	size := 0
	for _, part := range parts {
		if text, ok := part.(lua.LString); ok {
			size += len(text)
		} else {
			size += usualNumber
		}
	}
	vm.checkStringSize(size)
	var joined strings.Builder
	joined.Grow(size)
	for _, part := range parts {
		if text, ok := part.(lua.LString); ok {
			joined.WriteString(string(text))
		} else {
			var digits [32]byte
			joined.Write(number.Append(digits[:0], float64(part.(lua.LNumber))))
		}
	}
	return joined.String()
}

// tryEqual compares two values, unless that takes a look at their metatables.
func (vm *VM) tryEqual(left, right lua.LValue) (equal, known bool) {
	switch a := left.(type) {
	case lua.LString:
		b, ok := right.(lua.LString)
		vm.fuel -= int64(min(len(a), len(b)) / bytesPerInstruction)
		return ok && a == b, true
	case *lua.LTable:
		b, ok := right.(*lua.LTable)
		return a == b, !ok || a == b || isNil(a.Metatable)
	case *lua.LUserData:
		b, ok := right.(*lua.LUserData)
		return a == b, !ok || a == b
	}
	return left == right, true
}

// equal compares two different tables, or two different userdata.
func (t *thread) equal(left, right lua.LValue) bool {
	outcome, _ := t.compareByMetamethod(left, right, "__eq")
	return outcome
}

// compareByMetamethod needs both operands to have the same type and the same metamethod.
func (t *thread) compareByMetamethod(left, right lua.LValue, event string) (outcome, found bool) {
	method := metafield(t.state, left, event)
	if isNil(method) || left.Type() != right.Type() || method != metafield(t.state, right, event) {
		return false, false
	}
	return !isFalse(t.call1(method, left, right)), true
}

// compareStrings returns the order of two values, as strings.Compare does, if both are strings.
func (t *thread) compareStrings(left, right lua.LValue) (order int, ok bool) {
	a, leftIsString := left.(lua.LString)
	b, rightIsString := right.(lua.LString)
	t.vm.chargeBytes(min(len(a), len(b)))
	return strings.Compare(string(a), string(b)), leftIsString && rightIsString
}

func (t *thread) less(left, right lua.LValue) bool {
	if a, b, ok := twoNumbers(left, right); ok {
		return a < b
	}
	if order, ok := t.compareStrings(left, right); ok {
		return order < 0
	}
	outcome, found := t.compareByMetamethod(left, right, "__lt")
	if !found {
		t.compareError(left, right)
	}
	return outcome
}

// lessOrEqual is <= for anything but two numbers.
func (t *thread) lessOrEqual(left, right lua.LValue) bool {
	if order, ok := t.compareStrings(left, right); ok {
		return order <= 0
	}
	if outcome, found := t.compareByMetamethod(left, right, "__le"); found {
		return outcome
	}
	greater, found := t.compareByMetamethod(right, left, "__lt")
	if !found {
		t.compareError(left, right)
	}
	return !greater
}

func (t *thread) compareError(left, right lua.LValue) {
	if left.Type() == right.Type() {
		Raise(t.state, "attempt to compare two %s values", left.Type())
	}
	Raise(t.state, "attempt to compare %s with %s", left.Type(), right.Type())
}
