package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/gamehost/gamehost/host/config"
)

// offers holds facts by the name of what they are about. As text it has a line for each name, with tabs
// between the facts. A later version keeps the promise if it has every fact of a release; it may have more.
type offers map[string][]string

func (o offers) add(name string, facts ...string) {
	all := slices.Concat(o[name], facts)
	slices.Sort(all)
	o[name] = slices.Compact(all)
}

func (o offers) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o)) {
		text.WriteString(strings.Join(append([]string{name}, o[name]...), "\t") + "\n")
	}
	return text.String()
}

// broken describes each part of a release's listing that no longer holds.
func (o offers) broken(listing string) (problems []string) {
	for line := range strings.Lines(listing) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		name, promised := fields[0], fields[1:]
		facts, exists := o[name]
		if !exists {
			facts, exists = o.inherited(name)
		}
		lost := slices.DeleteFunc(promised, func(fact string) bool { return slices.Contains(facts, fact) })
		if !exists {
			problems = append(problems, name+" has gone")
		} else if len(lost) > 0 {
			problems = append(problems, fmt.Sprintf("%s has changed: it had %q, and now has %q", name, lost, facts))
		}
	}
	return problems
}

func TestWhatAReleaseOfferedIsStillThere(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string) {
		for _, problem := range listOffers(t, release).broken(readText(t, release, "offered.txt")) {
			t.Error(problem)
		}
	})
}

func TestAListingAllowsAdditionsAndNothingElse(t *testing.T) {
	const listing = "lua Pawn\textends Actor\nlua Pawn.Jump\ttakes 1\n"
	for want, today := range map[string]offers{
		"":                          {"lua Pawn": {"extends Actor"}, "lua Actor.Jump": {"takes 1", "takes 2"}, "lua New": nil},
		"lua Pawn.Jump has gone":    {"lua Pawn": {"extends Actor"}},
		"lua Pawn.Jump has changed": {"lua Pawn": {"extends Actor"}, "lua Pawn.Jump": {"takes 2"}},
	} {
		if got, _, _ := strings.Cut(strings.Join(today.broken(listing), ""), ":"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// listOffers asks today's gamehost what it offers. The release's folder gives the settings and the routes to try.
func listOffers(t *testing.T, release string) offers {
	o := offers{}
	o.addCommand(t)
	o.addConfig(t, release)
	o.addRoutes(t, release)
	o.addLua(t)
	o.addJavaScript(t)
	return o
}

func outputOf(t *testing.T, folder string, args ...string) string {
	t.Helper()
	run := start(t, folder, args...)
	run.awaitExit(0)
	return run.text()
}

var (
	subcommandInHelp = regexp.MustCompile(`(?m)^  (\w+) `)
	flagInHelp       = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  .*?(?:\((default .*)\))?$`)
)

func (o offers) addCommand(t *testing.T, words ...string) {
	name := strings.Join(append([]string{"command gamehost"}, words...), " ")
	o.add(name)
	help := outputOf(t, t.TempDir(), append(words, "--help")...)
	for _, match := range flagInHelp.FindAllStringSubmatch(help, -1) {
		short, long, value, standard := match[1], match[2], match[3], match[4]
		facts := []string{"a switch", short, standard}
		if value != "" {
			facts[0] = "takes a value"
		}
		o.add(name+" "+long, slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })...)
	}
	_, commands, _ := strings.Cut(help, "Available Commands:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for _, match := range subcommandInHelp.FindAllStringSubmatch(commands, -1) {
		o.addCommand(t, append(slices.Clone(words), match[1])...)
	}
}

// addConfig lists the defaults, and where each of the release's keys and variables ends up.
func (o offers) addConfig(t *testing.T, release string) {
	t.Run("config", func(t *testing.T) {
		t.Chdir(release)
		for name, sources := range map[string]config.Sources{
			"default":   {},
			"file":      {File: "gamehost.toml"},
			"variables": {Environ: strings.Fields(readText(t, "variables.txt"))},
		} {
			sources.Warn = func(warning string) { t.Log(warning) }
			settings, err := config.Load(sources)
			noError(t, err)
			encoded, err := json.Marshal(settings)
			noError(t, err)
			folder, err := filepath.Abs(".")
			noError(t, err)
			walkJSON(t, encoded, func(path string, value any) {
				text := strings.ReplaceAll(fmt.Sprintf("%s gives %v", name, value), folder+string(filepath.Separator), "")
				o.add("config "+path, text)
			})
		}
	})
}

// walkJSON visits each number, text and boolean with its path, such as "rooms.0.code".
func walkJSON(t *testing.T, encoded []byte, visit func(path string, value any)) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for key, item := range value {
				walk(path+"."+key, item)
			}
		case []any:
			for index, item := range value {
				walk(fmt.Sprint(path, ".", index), item)
			}
		default:
			visit(path[1:], value)
		}
	}
	var root any
	noError(t, json.Unmarshal(encoded, &root))
	walk("", root)
}

// requireEveryConfigKey keeps a release from being recorded with a key that its samples do not try.
func requireEveryConfigKey(t *testing.T, release string) {
	file, err := toml.Decode(readText(t, release, "gamehost.toml"), new(any))
	noError(t, err)
	variables := readText(t, release, "variables.txt")
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z_.]+)` \\|").FindAllStringSubmatch(readText(t, "../docs/config.md"), -1) {
		key := row[1]
		if !slices.ContainsFunc(file.Keys(), func(other toml.Key) bool { return other.String() == key }) {
			t.Fatalf("set %s in %s/gamehost.toml", key, release)
		}
		variable := "GAMEHOST_" + strings.ToUpper(strings.ReplaceAll(key, ".", "_"))
		if !strings.HasPrefix(key, "playlist.") && !strings.Contains(variables, variable+"=") {
			t.Fatalf("set %s in %s/variables.txt", variable, release)
		}
	}
}

var metricType = regexp.MustCompile(`(?m)^# TYPE (gamehost_\w+) (\w+)`)

// addRoutes makes each request of routes.txt, whose lines give a method, an address and a path.
func (o offers) addRoutes(t *testing.T, release string) {
	server, _ := serve(t, copyOf(t, release, "saves"), "--pprof", "--option", "Visits=0")
	addresses := map[string]string{"http": server.await(`ws://(\S+)`)[1], "admin": server.await(`admin=http://(\S+)`)[1]}
	token := server.await(`token=(\w+)\s`)[1]
	for line := range strings.Lines(readText(t, release, "routes.txt")) {
		fields := strings.Fields(line)
		name, url := "route "+strings.Join(fields, " "), "http://"+addresses[fields[1]]+strings.Replace(fields[2], "TOKEN", token, 1)
		request, err := http.NewRequestWithContext(t.Context(), fields[0], url, nil)
		noError(t, err)
		response, err := http.DefaultClient.Do(request)
		noError(t, err)
		body, err := io.ReadAll(response.Body)
		noError(t, err)
		noError(t, response.Body.Close())

		mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
		o.add(name, response.Status, mediaType)
		if mediaType == "application/json" {
			walkJSON(t, body, func(path string, value any) { o.add(name, fmt.Sprintf("%s is %T", path, value)) })
		}
		for _, match := range metricType.FindAllStringSubmatch(string(body), -1) {
			o.add("metric "+match[1], match[2])
		}
	}
}

var (
	javaScriptExport = regexp.MustCompile(`^export \w+ (\w+)`)
	javaScriptMember = regexp.MustCompile(`^  (?:readonly )?(\w+)`)
)

// addJavaScript lists the names in index.d.ts, to which the type checker holds the client's source.
func (o offers) addJavaScript(t *testing.T) {
	var owner string
	for line := range strings.Lines(readText(t, javaScriptClient, "index.d.ts")) {
		if match := javaScriptExport.FindStringSubmatch(line); match != nil {
			owner = "javascript " + match[1]
			o.add(owner)
		} else if match := javaScriptMember.FindStringSubmatch(line); match != nil && match[1] != "private" {
			o.add(owner + "." + match[1])
		}
	}
}
