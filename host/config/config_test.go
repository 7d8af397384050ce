package config

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/gamehost/gamehost/scripting"
)

func load(t *testing.T, file string, from Sources) (Config, error) {
	t.Helper()
	from.Root = t.TempDir()
	t.Chdir(from.Root)
	if err := os.WriteFile("gamehost.toml", []byte(file), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(from)
}

func mustLoad(t *testing.T, file string, from Sources) Config {
	t.Helper()
	c, err := load(t, file, from)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func TestAFolderNeedsNoFileButANamedOneMustExist(t *testing.T) {
	c, err := Load(Sources{Root: t.TempDir()})
	wantEqual(t, err, nil)
	wantEqual(t, c, Default())
	for _, from := range []Sources{{File: "gone.toml"}, {Environ: []string{"GAMEHOST_CONFIG=gone.toml"}}} {
		if _, err := Load(from); err == nil || !strings.HasPrefix(err.Error(), "gone.toml: ") {
			t.Errorf("got %v", err)
		}
	}
}

func TestValuesInEachSpelling(t *testing.T) {
	c := mustLoad(t, `
admin = "off"
seed = 0
server_key = "server.key"
[net]
timeout = 2.5
reconnect_grace = "2m"
bytes_per_second = "1.5 MB"
max_connections = "unlimited"
allowed_origins = ["https://Example.com:443/", "http://localhost:8080"]
[log.categories]
net = "debug"
[lua]
max_time = "unlimited"
max_memory = "1GiB"
max_instructions = 1e6
`, Sources{Environ: []string{"GAMEHOST_LOG_CATEGORIES=reload=off"}})
	wantEqual(t, []any{c.Admin, *c.Seed}, []any{"", int64(0)})
	wantEqual(t, shortPath(c.ServerKey), "server.key")
	wantEqual(t, c.Net, Net{
		Timeout: 2500 * time.Millisecond, ReconnectGrace: 2 * time.Minute, BytesPerSecond: 1_500_000,
		MaxConnectionsPerAddress: 512, AllowedOrigins: []string{"https://example.com", "http://localhost:8080"},
	})
	wantEqual(t, c.Log.Categories, map[string]slog.Level{"net": slog.LevelDebug, "reload": LevelOff})
	wantEqual(t, []int64{int64(c.Lua.Time), c.Lua.Memory, c.Lua.Instructions}, []int64{scripting.Unlimited, 1 << 30, 1e6})
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	c := mustLoad(t, `
listen = ":1"
http = ":1"
admin = ":1"
[options]
A = 1
B = 1
C = 1
D = 1
[[playlist]]
name = "one"
experience = "arena"
options = { B = 2, C = 2, D = 2 }
[[playlist]]
name = "two"
title = "Two"
experience = "arena"
max_players = "unlimited"
`, Sources{
		Environ: []string{"GAMEHOST_HTTP=:2", "GAMEHOST_ADMIN=:2", "GAMEHOST_LISTEN=", "GAMEHOST_OPTIONS=C=3,D=3", "GAMEHOST_MAX_PLAYERS=8"},
		Flags:   map[string]string{"admin": ":3"},
		Options: []string{"D=4"},
	})
	wantEqual(t, []string{c.Listen, c.HTTP, c.Admin}, []string{":1", ":2", ":3"})
	wantEqual(t, c.Playlists, []Playlist{
		{Name: "one", Title: "one", Experience: "arena", MaxPlayers: 8, Options: Options{"A": 1.0, "B": 2.0, "C": 3.0, "D": 4.0}},
		{Name: "two", Title: "Two", Experience: "arena", Options: c.Options},
	})
	wantEqual(t, c.Options, Options{"A": 1.0, "B": 1.0, "C": 3.0, "D": 4.0})
}

func TestOptionsTakeTheTypeThatTheySpell(t *testing.T) {
	c := mustLoad(t, "options.T = { L = [1, 'a'] }", Sources{
		Options: []string{"A=-1.5", "B=true", "C=007", `D="5"`, "E=a=b,c", "F=", "G=76561198000000001"},
	})
	wantEqual(t, c.Options, Options{
		"A": -1.5, "B": true, "C": "007", "D": "5", "E": "a=b,c", "F": "", "G": "76561198000000001",
		"T": map[string]any{"L": []any{1.0, "a"}},
	})
}

func TestMistakesInTheFile(t *testing.T) {
	const playlist = "[[playlist]]\nname = 'a'\nexperience = 'x'\n"
	for file, want := range map[string]string{
		"\ntickrate = 30":                                     `:2: unknown key "tickrate"; did you mean "tick_rate"\?`,
		"zebra = 1\naardvark = 1":                             `:1: unknown key "zebra"; the keys here are admin, http`,
		"[net]\n\nlisten = ':1'":                              `:3: unknown key "listen" under \[net\]; it belongs at the top`,
		"timeuot = 1":                                         `:1: .*did you mean "timeout", under \[net\]\?`,
		"#\n[nett]\ntimeout = 1":                              `:2: .*did you mean "net"`,
		"\nnet.timout = 1":                                    `:2: .*did you mean "timeout"`,
		"net = 1":                                             `:1: net must be a table`,
		"tick_rate = 0":                                       `:1: tick_rate must be a whole number from 1 to 240, not 0$`,
		"tick_rate = nan":                                     `:1: tick_rate must be`,
		`tick_rate = "30"`:                                    `not the text "30"; remove the quotes$`,
		"max_players = 0":                                     `write "unlimited" for no limit$`,
		"mode = 'Listen'":                                     `"dedicated", "listen" or "standalone", not the text "Listen"; did you mean "listen"`,
		"listen = 9000":                                       `"127.0.0.1:9000"`,
		"listen = ':70000'":                                   `up to 65535`,
		"[lua]\nmax_memory = 256":                             `:2: lua.max_memory must be a size from "1MiB"`,
		"[net]\ntimeout = 10000":                              `:2: net.timeout must be from 1 to 3600 seconds`,
		"[log]\ncategories = { a = 'x' }":                     `:2: log.categories for "a" must be "debug"`,
		"[net]\nallowed_origins = ['a.com']":                  `:2: net.allowed_origins has an entry that must be`,
		"[net]\nallowed_origins = [\n]\nx = 1":                `:4: unknown key "x"`,
		"[options]\nA = '''\n[net]\n'''\nB = 2020-01-01":      `:5: option "B" holds a date`,
		"\n[playlist]\nname = 'a'":                            `:2: begin each playlist with \[\[playlist\]\]`,
		playlist + "titel = 'x'\n" + playlist:                 `:4: .*did you mean "title"`,
		playlist + playlist:                                   `:5: two playlists are named "a"`,
		playlist + "[[playlist]]\nname = 'b'":                 `:4: playlist "b" has no experience`,
		playlist + "[playlist.options]\nA = 9007199254740993": `:5: option "A" .* too long`,
		"\nmode = “listen”\n":                                 `:2: found a curly quote`,
		"\nmode = \"listen”\nseed = 1":                        `:2: found a curly quote`,
		"seed\u00a0= 1":                                       `:1: found a no-break space`,
		"\nmode = listen\n":                                   `:2: .*put it in quotes: mode = "listen"`,
		"listen = 127.0.0.1:7777\n":                           `:1: .*put it in quotes`,
		"\nseed\nmode = 'listen'":                             `:2: .*key = value`,
		"\nseed =\nmode = 'listen'":                           `:2: `,
		"\nseed: 1\n":                                         `:2: .*key = value`,
		"production = True":                                   `lower case`,
		"seed = 1,\n":                                         `:1: .*no comma`,
		"-- hello":                                            `a comment begins with #`,
		`server_key = "C:\keys\a"`:                            `single quotes`,
		"seed = 1\nseed = 2\n":                                `:2: .*already`,
		"\n# \xc7\xd1":                                        `:2: .*save the file as UTF-8`,
		strings.Repeat("#", 1<<20):                            `larger than the limit`,
		strings.Repeat("a.", 1e5) + "a = 1":                   `:1: .*limit`,
		"a = " + strings.Repeat("{a=\n", 5e4):                 `limit`,
	} {
		_, err := load(t, file, Sources{})
		if err == nil || !strings.HasPrefix(err.Error(), "gamehost.toml:") || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%.60q\n got %v\nwant %s", file, err, want)
		}
	}
}

func TestOnlyABadFlagIsWrongUsage(t *testing.T) {
	for want, from := range map[string]Sources{
		"--tick-rate must be":        {Flags: map[string]string{"tick_rate": "fast"}},
		"--option must be":           {Options: []string{"Limit"}},
		"GAMEHOST_LOG_LEVEL must be": {Environ: []string{"GAMEHOST_LOG_LEVEL=loud"}},
	} {
		_, err := Load(from)
		if _, isFlag := errors.AsType[*FlagError](err); err == nil || !strings.HasPrefix(err.Error(), want) || isFlag != (want[0] == '-') {
			t.Errorf("got %#v, want %s", err, want)
		}
	}
}

func TestLikelyMistakesAreWarnedOf(t *testing.T) {
	var warnings []string
	mustLoad(t, "[options]\ntick_rate = 60", Sources{
		Environ: []string{"GAMEHOST_TICKRATE=1", "GAMEHOST_TIMEOUT=1", "GAMEHOST_SERVICE_HOST=x", "GAMEHOST_SERVICE_PORT=x", "GAMEHOST_PORT=x"},
		Warn:    func(message string) { warnings = append(warnings, message) },
	})
	wantEqual(t, warnings, []string{
		`gamehost.toml:2: "tick_rate" here is an option for scripts; the host's own tick_rate belongs at the top of the file, before any [table]`,
		"GAMEHOST_TICKRATE is not a setting; did you mean GAMEHOST_TICK_RATE?",
		"GAMEHOST_TIMEOUT is not a setting; did you mean GAMEHOST_NET_TIMEOUT?",
	})
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const file = "# 설정\r\n[options]\r\nName = '영웅'\r\n"
	notepad := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(file)) {
		notepad = append(notepad, byte(unit), byte(unit>>8))
	}
	for _, saved := range []string{file, "\ufeff" + file, string(notepad), strings.ReplaceAll(file, "\n", "")} {
		wantEqual(t, mustLoad(t, saved, Sources{}).Options, Options{"Name": "영웅"})
	}
}

func TestTheManualListsEveryKeyWithItsDefault(t *testing.T) {
	manual, err := os.ReadFile("../../docs/config.md")
	if err != nil {
		t.Fatal(err)
	}
	listed, declared, defaults := []string{}, []string{"playlist.options"}, ""
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z_.]+)` \\| (?:`([^`]+)` )?").FindAllStringSubmatch(string(manual), -1) {
		if listed = append(listed, row[1]); row[2] != "" && !strings.HasPrefix(row[1], "playlist.") {
			defaults += row[1] + " = " + row[2] + "\n"
		}
	}
	for _, k := range slices.Concat(new(Config).keys(), new(Playlist).keys()) {
		declared = append(declared, k.name)
	}
	slices.Sort(listed)
	slices.Sort(declared)
	wantEqual(t, listed, declared)
	wantEqual(t, mustLoad(t, defaults, Sources{}), Default())

	example := regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindSubmatch(manual)[1]
	wantEqual(t, len(mustLoad(t, string(example), Sources{}).Playlists), 2)
}

func TestTrustedProxiesAreAddressesOrRanges(t *testing.T) {
	got := mustLoad(t, `net.trusted_proxies = ["127.0.0.1", "::1", "::ffff:192.0.2.1", "10.0.0.0/8"]`, Sources{}).Net.TrustedProxies
	wantEqual(t, fmt.Sprint(got), "[127.0.0.1/32 ::1/128 192.0.2.1/32 10.0.0.0/8]")
	if _, err := addressRange("nginx"); !strings.Contains(fmt.Sprint(err), "an IP address or a range") {
		t.Errorf("a host name gave %v", err)
	}
}
