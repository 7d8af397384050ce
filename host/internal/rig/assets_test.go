package rig

import (
	"maps"
	"strings"
	"testing"
)

func TestASavedAssetReachesEveryClientAndRunsNoModuleAgain(t *testing.T) {
	g := startGame(t, 1, map[string]string{
		"experiences/test.lua": `print("ran") return Experience{}`, "assets/hero.svg": "<svg></svg>", "assets/gone.svg": "<svg/>",
	})
	early := join(t, g, true)
	g.Output()
	early.Output()
	ok, report := g.Edit(sources(map[string]string{"assets/hero.svg": "<svg><g/></svg>", "assets/gone.svg": "<sv"}))
	if !ok || !strings.Contains(report, `warning: "assets/gone.svg" is left out: the file is damaged`) {
		t.Fatal(report)
	}
	g.Step(1)
	if again := append(g.Output(), early.Output()...); len(again) > 0 {
		t.Errorf("modules ran again: %q", again)
	}
	want := g.Server().Program().Files().Assets()
	for _, client := range []*Client{early, join(t, g, true)} {
		if got := client.Machine().Program().Files().Assets(); !maps.Equal(got, want) || len(got) != 1 || got["assets/hero.svg"].Size != 15 {
			t.Errorf("a client has %v, and the server %v", got, want)
		}
	}
	if _, report := g.Edit(sources(map[string]string{"assets/hero.svg": "<svg/>"})); strings.Contains(report, "warning") {
		t.Errorf("the warning came again: %s", report)
	}
}
