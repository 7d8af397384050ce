package lua51

import (
	"fmt"
	"maps"
	"weak"

	lua "github.com/yuin/gopher-lua"
)

// identities numbers the values that tostring has been asked about, in that order. The numbers stand in for
// addresses, which differ from run to run. Its pointers are weak, so that printing a table does not keep it alive.
type identities struct {
	numbers map[weak.Pointer[byte]]uint64
	last    uint64
	pruneAt int
}

// nameOf returns what tostring gives for a table, a function, a coroutine or a userdata.
func (vm *VM) nameOf(value lua.LValue) string {
	ids, key := &vm.identities, weak.Make((*byte)(addressOf(value)))
	if ids.numbers[key] == 0 {
		if vm.inLineHook { // a debugger must not use up the script's numbers
			return fmt.Sprintf("%s: %p", TypeName(value), addressOf(value))
		}
		ids.makeRoom()
		ids.last++
		ids.numbers[key] = ids.last
	}
	return fmt.Sprintf("%s: 0x%08x", TypeName(value), ids.numbers[key])
}

// makeRoom forgets the values that Go has freed. No script can notice when, since none can ask about them again.
func (ids *identities) makeRoom() {
	const slack = 256
	if ids.numbers == nil {
		ids.numbers = map[weak.Pointer[byte]]uint64{}
	}
	if len(ids.numbers) >= ids.pruneAt {
		maps.DeleteFunc(ids.numbers, func(key weak.Pointer[byte], _ uint64) bool { return key.Value() == nil })
		ids.pruneAt = 2*len(ids.numbers) + slack
	}
}
