package peek

import (
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestTheSelfTestNoticesAStateThatBehavesDifferently(t *testing.T) {
	if err := selfTest(ThreadOf); err != nil {
		t.Fatal(err)
	}
	for want, change := range map[string]func(*Thread){
		"stack overflow":                   func(thread *Thread) { thread.handover = new(frameStack) },
		"call frames are kept differently": func(thread *Thread) { thread.registers = &registers{values: make([]lua.LValue, 128), top: 64} },
	} {
		err := selfTest(func(L *lua.LState) Thread {
			thread := ThreadOf(L)
			change(&thread)
			return thread
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
