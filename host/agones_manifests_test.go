package host_test

import (
	"os"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/internal/agones"
)

func readManifest(t *testing.T, name string, into any) {
	t.Helper()
	text, err := os.ReadFile("../deploy/" + name)
	if err == nil {
		err = yaml.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheShippedAllocationChoosesTheExperience(t *testing.T) {
	var allocation struct {
		Spec struct {
			Metadata struct{ Labels map[string]string }
		}
	}
	readManifest(t, "allocation.yaml", &allocation)
	sidecar := startSidecar(t)
	s := serve(t, map[string]string{"gamehost.toml": fleetFiles["gamehost.toml"], "experiences/ring.lua": "return Experience{}", "experiences/arena.lua": "return Experience{}"}, host.Options{})
	sidecar.Allocate(allocation.Spec.Metadata.Labels)
	if got := s.await(`msg=allocated .*experience=(\w+)`)[1]; got != "arena" {
		t.Errorf("it plays %s", got)
	}
}

func TestTheShippedFleetDeclaresTheCounter(t *testing.T) {
	var fleet struct {
		Spec struct {
			Template struct {
				Spec struct{ Counters map[string]any }
			}
		}
	}
	readManifest(t, "fleet.yaml", &fleet)
	if counters := fleet.Spec.Template.Spec.Counters; counters[agones.PlayersCounter] == nil {
		t.Errorf("the counters are %v", counters)
	}
}
