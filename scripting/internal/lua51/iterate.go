package lua51

import lua "github.com/yuin/gopher-lua"

// convertBounds makes numbers of the index, the limit and the step of a numeric for loop.
func (t *thread) convertBounds(bounds []lua.LValue) (index, step float64) {
	var numbers [3]float64
	for i, name := range [...]string{"initial value", "limit", "step"} {
		n, ok := asNumber(bounds[i])
		if !ok {
			Raise(t.state, "'for' %s must be a number", name)
		}
		numbers[i], bounds[i] = n, lua.LNumber(n)
	}
	return numbers[0], numbers[2]
}

// tryIterate takes a step of ipairs or pairs over a table, without calling the iterator. loop has the iterator,
// its state, the control value and room for two variables. Any other loop it leaves to iterate.
func (vm *VM) tryIterate(loop []lua.LValue, variables int) (more, known bool) {
	iterator, _ := loop[0].(*lua.LFunction)
	table, isTable := loop[1].(*lua.LTable)
	if !isTable || variables > 2 {
		return false, false
	}
	var key, value lua.LValue
	switch iterator {
	case vm.builtIns.ipairsStep:
		last, isNumber := loop[2].(lua.LNumber)
		if !isNumber || !(last >= 0 && last < arrayKeys) {
			return false, false
		}
		index := int(last) + 1
		if value = table.RawGetInt(index); isNil(value) {
			return false, true
		}
		key = vm.Number(float64(index))
	case vm.builtIns.pairsStep, vm.builtIns.next:
		if key, value, known = vm.advance(table, loop[2]); !known || isNil(key) {
			return false, known
		}
	default:
		return false, false
	}
	loop[2], loop[3], loop[4] = key, key, value
	return true, true
}

// iterate calls the iterator of the for loop whose registers begin at base, and reports whether the loop goes on.
func (t *thread) iterate(base, variables int) (more bool) {
	registers := t.AllRegisters()
	copy(registers[base+3:], registers[base:base+3])
	t.finishCall(t.pushCall(base+3, 2, variables))
	registers = t.AllRegisters()
	registers[base+2] = registers[base+3]
	return !isNil(registers[base+2])
}
