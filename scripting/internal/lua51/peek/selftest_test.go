package peek

import (
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestTheSelfTestNoticesAVirtualMachineThatBehavesDifferently(t *testing.T) {
	if err := selfTest(); err != nil {
		t.Fatal(err)
	}
	stock := handlers
	for want, change := range map[string]func(){
		"instructions run differently": func() { handlers[lua.OP_ADD] = stock[lua.OP_NOP] },
		"fails its self-test":          func() { handlers[lua.OP_GETGLOBAL] = stock[lua.OP_NOP] },
		"an error detaches closures": func() {
			handlers[lua.OP_CALL] = func(L *lua.LState, instruction uint32, base *Frame) int {
				*at[bool](L, &hasHandlerField) = false
				return stock[lua.OP_CALL](L, instruction, base)
			}
		},
	} {
		change()
		err := selfTest()
		handlers = stock
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
