package engine_test

import (
	"testing"
	"time"

	"github.com/gamehost/gamehost/runtime/engine"
)

func TestAProfileLeavesNestedCallbacksOutOfTheirCaller(t *testing.T) {
	e := engine.New(engine.Config{})
	var now time.Duration
	inner := engine.Notify(func(engine.Instance) { now += 3 })
	outer := engine.Notify(func(self engine.Instance) {
		self.Base().Invoke("Inner", inner)
		now += 10
		self.Base().Invoke("Inner", inner)
	})
	profile := engine.NewProfile(func() time.Duration { return now })
	e.SetProfile(profile)
	e.Root().Invoke("Outer", outer)
	e.SetProfile(nil)
	e.Root().Invoke("Outer", outer)
	for name, want := range map[string]engine.CallbackCost{"Outer": {Calls: 1, Time: 10}, "Inner": {Calls: 2, Time: 6}} {
		if got := profile.Costs[engine.Callback{Class: e.Root().Class(), Name: name}]; got != want {
			t.Errorf("%s cost %+v, want %+v", name, got, want)
		}
	}
}
