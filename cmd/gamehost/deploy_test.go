package main

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gamehost/gamehost/host/config"
)

func readRepository(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// instructions returns what follows each use of a keyword in the Dockerfile.
func instructions(t *testing.T, keyword string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(`(?m)^`+keyword+` (.*?)\r?$`).FindAllStringSubmatch(readRepository(t, "deploy/Dockerfile"), -1) {
		found = append(found, match[1])
	}
	if found == nil {
		t.Fatalf("the Dockerfile has no %s", keyword)
	}
	return found
}

// readManifest goes by way of JSON, as Kubernetes does.
func readManifest(t *testing.T, name string, into any) {
	t.Helper()
	var document any
	if err := yaml.Unmarshal([]byte(readRepository(t, "deploy/"+name)), &document); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(document)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

// containerSettings are what the binary makes of a command line and variables. Each variable must have an effect.
func containerSettings(t *testing.T, args, environ []string) config.Config {
	t.Helper()
	cmd, flags, err := newRootCommand().Find(args)
	if err == nil {
		err = cmd.ParseFlags(flags)
	}
	if err != nil || cmd.Name() != "run" || cmd.Flags().NFlag() > 0 {
		t.Fatalf("%q must be the run command, with its settings in variables, which a game's image can change: %v", args, err)
	}
	load := func(environ ...string) config.Config {
		settings, err := config.Load(config.Sources{Environ: environ})
		if err != nil {
			t.Fatal(err)
		}
		return settings
	}
	for _, variable := range environ {
		if reflect.DeepEqual(load(variable), load()) {
			t.Errorf("%s changes no setting", variable)
		}
	}
	return load(environ...)
}

func wantPorts(t *testing.T, ports []string, settings config.Config) {
	t.Helper()
	var listening []string
	for _, address := range []string{settings.Listen + "/udp", settings.HTTP + "/tcp", settings.Admin + "/tcp"} {
		listening = append(listening, strings.TrimPrefix(address, ":"))
	}
	if !slices.Equal(ports, listening) {
		t.Errorf("the ports are %q, and the binary listens on %q", ports, listening)
	}
}

func TestTheDockerfileAgreesWithTheBinary(t *testing.T) {
	var args []string
	if err := json.Unmarshal([]byte(instructions(t, "CMD")[0]), &args); err != nil {
		t.Fatal(err)
	}
	settings := containerSettings(t, args, instructions(t, "ENV"))
	wantPorts(t, strings.Fields(instructions(t, "EXPOSE")[0]), settings)
	if !settings.Production {
		t.Error("the image would serve the dashboard to the network")
	}
	exported := regexp.MustCompile(`gamehost export (\S+)`).FindStringSubmatch(strings.Join(instructions(t, "RUN"), "\n"))
	if exported == nil || !slices.Contains(instructions(t, "COPY"), "--from=build "+exported[1]+" "+settings.Web.Client) {
		t.Errorf("the image has no exported client at %q", settings.Web.Client)
	}
	release := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(readRepository(t, "go.mod"))[1]
	if from := instructions(t, "FROM")[0]; !strings.Contains(from, " golang:"+release+" ") {
		t.Errorf("go.mod asks for Go %s, and the Dockerfile builds with %s", release, from)
	}
}

func TestTheBuildOfAGamesImageFailsIfTheGameDoesNotLoad(t *testing.T) {
	step := regexp.MustCompile(`(?m)^RUN (\[.*\])`).FindStringSubmatch(readRepository(t, "docs/fleets.md"))
	var command []string
	if step == nil || json.Unmarshal([]byte(step[1]), &command) != nil || instructions(t, "ENTRYPOINT")[0] != fmt.Sprintf("[%q]", command[0]) {
		t.Fatalf("the page's Dockerfile does not run the image's binary: %q", step)
	}
	for _, variable := range instructions(t, "ENV") {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	t.Chdir(t.TempDir())
	if err := os.Mkdir("experiences", 0o755); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]int{`return Experience{}`: 0, `return Experience{ GameMode = "missing" }`: exitFailed} {
		if err := os.WriteFile("experiences/main.lua", []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		root := newRootCommand()
		root.SetOut(t.Output())
		root.SetErr(t.Output())
		if code := execute(root, command[1:]); code != want {
			t.Errorf("%s: the exit code is %d, want %d", source, code, want)
		}
	}
}

type manifestPort struct {
	ContainerPort int
	Protocol      string
}

type podSpec struct {
	TerminationGracePeriodSeconds int
	Containers                    []struct {
		Args  []string
		Ports []manifestPort
		Env   []struct {
			Name, Value string
			ValueFrom   any
		}
	}
}

type gameServerSpec struct {
	Ports    []manifestPort
	Counters map[string]struct{ Capacity int }
	Template struct{ Spec podSpec }
}

func TestTheFleetAgreesWithTheBinary(t *testing.T) {
	var fleet struct {
		Spec struct {
			Template struct{ Spec gameServerSpec }
		}
	}
	readManifest(t, "fleet.yaml", &fleet)
	server := fleet.Spec.Template.Spec
	pod := server.Template.Spec
	container, environ := pod.Containers[0], instructions(t, "ENV")
	for _, variable := range container.Env {
		if variable.ValueFrom != nil {
			variable.Value = "postgres://user@database/saves" // nothing connects to it
		}
		environ = append(environ, variable.Name+"="+variable.Value)
	}
	settings := containerSettings(t, container.Args, environ)

	var ports []string
	for _, port := range slices.Concat(server.Ports, container.Ports) {
		ports = append(ports, fmt.Sprint(port.ContainerPort, "/", strings.ToLower(port.Protocol)))
	}
	if wantPorts(t, ports, settings); len(server.Ports) != 2 {
		t.Error("the players' two ports, and not the admin address, must be open to the world")
	}
	if !settings.Saves.Store.IsPostgres() {
		t.Error("saves would end with the pod")
	}
	grace, needed := time.Duration(pod.TerminationGracePeriodSeconds)*time.Second, settings.Rooms.DrainTimeout+settings.Saves.FlushTimeout
	if grace <= needed {
		t.Errorf("the pod is killed after %s, and a shutdown may take %s", grace, needed)
	}
	if capacity, most := server.Counters["players"].Capacity, settings.Rooms.Max*settings.MaxPlayers; capacity != most || most == 0 {
		t.Errorf("the counter holds %d players, and the server %d", capacity, most)
	}
}

func TestTheManifestsNameOneFleet(t *testing.T) {
	var fleet struct{ Metadata struct{ Name string } }
	var autoscaler struct{ Spec struct{ FleetName string } }
	var allocation struct {
		Spec struct {
			Selectors []struct{ MatchLabels map[string]string }
		}
	}
	readManifest(t, "fleet.yaml", &fleet)
	readManifest(t, "autoscaler.yaml", &autoscaler)
	readManifest(t, "allocation.yaml", &allocation)
	name, selected := fleet.Metadata.Name, allocation.Spec.Selectors[0].MatchLabels["agones.dev/fleet"]
	if name == "" || autoscaler.Spec.FleetName != name || selected != name {
		t.Errorf("the fleet is %q, the autoscaler's %q, and the allocation's %q", name, autoscaler.Spec.FleetName, selected)
	}
}
