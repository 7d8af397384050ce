package config

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/internal/suggest"
)

// inherited marks a playlist that leaves max_players to the host.
const inherited = -1

// tables returns the names of the file's [tables].
func tables() []string {
	names := []string{"options", "playlist"}
	for _, k := range new(Config).keys() {
		if table, _ := splitKey(k.name); table != "" && !slices.Contains(names, table) {
			names = append(names, table)
		}
	}
	return names
}

// fileReader lays a parsed file over a Config.
type fileReader struct {
	*document
	config   *Config
	warn     func(string)
	problems []problem
}

type problem struct {
	at      location
	message string
}

func (c *Config) applyFile(path string, warn func(string)) error {
	doc, err := readDocument(path)
	if err != nil {
		return err
	}
	r := fileReader{document: doc, config: c, warn: warn}
	r.readTop()
	if len(r.problems) > 0 {
		first := slices.MinFunc(r.problems, func(a, b problem) int { return doc.lineOf(a.at) - doc.lineOf(b.at) })
		return fmt.Errorf("%s: %s", doc.place(doc.lineOf(first.at)), first.message)
	}
	paths := []*string{&c.ServerKey, &c.TLS.Certificate, &c.TLS.Key, &c.JWT.Key, &c.Web.Client}
	if c.Record != RecordOff {
		paths = append(paths, &c.Record)
	}
	for _, file := range paths {
		if *file != "" && !filepath.IsAbs(*file) {
			*file = filepath.Join(filepath.Dir(path), *file)
		}
	}
	return nil
}

func (r *fileReader) fail(at location, format string, args ...any) {
	r.problems = append(r.problems, problem{at, fmt.Sprintf(format, args...)})
}

func (r *fileReader) readTop() {
	keys := r.config.keys()
	for _, name := range slices.Sorted(maps.Keys(r.values)) {
		at, value := location{name}, r.values[name]
		switch {
		case name == "options":
			r.config.Options = r.readOptions(at, value)
		case name == "playlist":
			r.readPlaylists(value)
		case slices.Contains(tables(), name):
			table := r.table(at, value)
			for _, inner := range slices.Sorted(maps.Keys(table)) {
				r.set(keys, at.with(inner), table[inner])
			}
		default:
			r.set(keys, at, value)
		}
	}
}

func (r *fileReader) table(at location, value any) map[string]any {
	table, ok := value.(map[string]any)
	if !ok {
		r.fail(at, "%s %v", at.keyName(), mismatch("a table, begun with ["+at.keyName()+"]", value))
	}
	return table
}

func (r *fileReader) set(keys []key, at location, value any) {
	k, ok := findKey(keys, at.keyName())
	if !ok {
		r.fail(at, "%s", whyUnknown(at))
	} else if err := k.set(value); err != nil {
		r.fail(at, "%s %v%s", k.name, err, quotesHint(k, value))
	}
}

// quotesHint notices a number or a boolean that is right but for its quotes.
func quotesHint(k key, value any) string {
	s, _ := value.(string)
	_, isNumber := asNumber(untyped(s))
	if (isNumber || s == "true" || s == "false") && k.set(untyped(s)) == nil {
		return "; remove the quotes"
	}
	return ""
}

func (r *fileReader) readOptions(at location, value any) Options {
	options, table := Options{}, r.table(at, value)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		var err error
		if options[name], err = optionValue(table[name]); err != nil {
			r.fail(at.with(name), "option %q %v", name, err)
		}
		if _, isSetting := findKey(r.config.keys(), name); isSetting {
			r.warn(fmt.Sprintf("%s: %q here is an option for scripts; the host's own %s belongs %s",
				r.place(r.lineOf(at.with(name))), name, name, whereIs("")))
		}
	}
	return options
}

func (r *fileReader) readPlaylists(value any) {
	var entries []any
	switch list := value.(type) {
	case []any:
		entries = list
	case []map[string]any:
		for _, entry := range list {
			entries = append(entries, entry)
		}
	default:
		r.fail(location{"playlist"}, "begin each playlist with [[playlist]], in double brackets")
	}
	for i, entry := range entries {
		at := location{"playlist", strconv.Itoa(i)}
		p := r.readPlaylist(at, r.table(at, entry))
		if p.Name != "" && slices.ContainsFunc(r.config.Playlists, func(other Playlist) bool { return other.Name == p.Name }) {
			r.fail(at.with("name"), "two playlists are named %q; give each its own name", p.Name)
		}
		r.config.Playlists = append(r.config.Playlists, p)
	}
}

func (r *fileReader) readPlaylist(at location, table map[string]any) Playlist {
	p, earlier := Playlist{MaxPlayers: inherited}, len(r.problems)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if name == "options" {
			p.Options = r.readOptions(at.with(name), table[name])
		} else {
			r.set(p.keys(), at.with(name), table[name])
		}
	}
	switch {
	case len(r.problems) > earlier: // a misspelt key says more than a missing one
	case p.Name == "":
		r.fail(at, `this playlist has no name; add one, such as name = "duel"`)
	case p.Experience == "":
		r.fail(at, `playlist %q has no experience; add one, such as experience = "arena"`, p.Name)
	}
	p.Title = cmp.Or(p.Title, p.Name)
	return p
}

func splitKey(name string) (table, short string) {
	if table, short, found := strings.Cut(name, "."); found {
		return table, short
	}
	return "", name
}

func whereIs(table string) string {
	switch table {
	case "":
		return "at the top of the file, before any [table]"
	case "playlist":
		return "under [[playlist]]"
	}
	return "under [" + table + "]"
}

func whyUnknown(at location) string {
	short, table := at[len(at)-1], ""
	message, beside := fmt.Sprintf("unknown key %.80q", short), tables()
	if len(at) > 1 {
		table, beside = at[0], nil
		message += " " + whereIs(table)
	}
	if table == "playlist" {
		beside = append(beside, "options")
	}
	homes := map[string]string{}
	for _, k := range slices.Concat(new(Config).keys(), new(Playlist).keys()) {
		if home, name := splitKey(k.name); home == table {
			beside = append(beside, name)
		} else if _, seen := homes[name]; !seen {
			homes[name] = home
		}
	}
	if home, ok := homes[short]; ok {
		return message + "; it belongs " + whereIs(home)
	}
	if hint := suggest.Hint(short, beside); hint != "" {
		return message + hint
	}
	if nearest := suggest.Nearest(short, slices.Collect(maps.Keys(homes))); nearest != "" {
		return fmt.Sprintf("%s; did you mean %q, %s?", message, nearest, whereIs(homes[nearest]))
	}
	slices.Sort(beside)
	return message + "; the keys here are " + strings.Join(beside, ", ")
}
