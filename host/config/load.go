package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/suggest"
)

const (
	variablePrefix  = "GAMEHOST_"
	fileVariable    = variablePrefix + "CONFIG"
	optionsVariable = variablePrefix + "OPTIONS"
)

// Sources says where settings come from. Every field is optional.
type Sources struct {
	// Root is a game folder, whose gamehost.toml is read if it has one.
	Root string
	// File is read in place of that, and must exist. GAMEHOST_CONFIG is its default.
	File string
	// Environ is as os.Environ returns it.
	Environ []string
	// Flags holds the flags that were given, by key ("listen", "log.level"), as they were typed.
	Flags map[string]string
	// Options holds each --option NAME=VALUE.
	Options []string
	// Warn is told of what is allowed but looks like a mistake.
	Warn func(message string)
}

// FlagError is a bad value in Sources.Flags or Sources.Options: wrong usage, and no fault of the game's files.
type FlagError struct {
	Flag string
	Err  error
}

func (e *FlagError) Error() string { return e.Flag + " " + e.Err.Error() }
func (e *FlagError) Unwrap() error { return e.Err }

// Load returns the defaults with the file, the variables and the flags laid over them in that order.
func Load(from Sources) (Config, error) {
	if from.Warn == nil {
		from.Warn = func(string) {}
	}
	c, variables, overrides := Default(), ownVariables(from.Environ), Options{}
	if err := c.applyChosenFile(from, variables[fileVariable]); err != nil {
		return Config{}, err
	}
	c.Outbound.takeSecrets(variables)
	if err := c.applyVariables(variables, overrides, from.Warn); err != nil {
		return Config{}, err
	}
	if err := c.applyFlags(from, overrides); err != nil {
		return Config{}, err
	}
	for i := range c.Playlists {
		p := &c.Playlists[i]
		p.Options = merged(c.Options, p.Options, overrides)
		if p.MaxPlayers == inherited {
			p.MaxPlayers = c.MaxPlayers
		}
	}
	c.Options = merged(c.Options, overrides)
	return c, nil
}

func (c *Config) applyChosenFile(from Sources, fromVariable string) error {
	if named := cmp.Or(from.File, fromVariable); named != "" {
		return c.applyFile(named, from.Warn)
	}
	if from.Root == "" {
		return nil
	}
	if err := c.applyFile(filepath.Join(from.Root, gamefiles.ConfigName), from.Warn); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ownVariables returns the GAMEHOST_* variables. An empty one counts as not set.
func ownVariables(environ []string) map[string]string {
	variables := map[string]string{}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if value = strings.TrimSpace(value); strings.HasPrefix(name, variablePrefix) && value != "" {
			variables[name] = value
		}
	}
	return variables
}

func (c *Config) applyVariables(variables map[string]string, options Options, warn func(string)) error {
	known := []string{fileVariable, optionsVariable}
	for _, k := range c.keys() {
		name := variableFor(k.name)
		known = append(known, name)
		if value, ok := variables[name]; ok {
			if err := k.set(untyped(value)); err != nil {
				return fmt.Errorf("%s %w", name, err)
			}
		}
	}
	if pairs, ok := variables[optionsVariable]; ok {
		if err := options.addPairs(strings.Split(pairs, ",")); err != nil {
			return fmt.Errorf("%s %w", optionsVariable, err)
		}
	}
	// An unknown one is no error: Kubernetes sets GAMEHOST_PORT and more for a service named gamehost.
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if meant := nearestVariable(name, known); meant != "" && !slices.Contains(known, name) {
			warn(fmt.Sprintf("%s is not a setting; did you mean %s?", name, meant))
		}
	}
	return nil
}

func nearestVariable(name string, known []string) string {
	short := strings.TrimPrefix(name, variablePrefix)
	var shorts []string
	for _, other := range known {
		if _, inTable, _ := strings.Cut(strings.TrimPrefix(other, variablePrefix), "_"); inTable == short {
			return other
		}
		shorts = append(shorts, strings.TrimPrefix(other, variablePrefix))
	}
	if at := slices.IndexFunc(known, func(other string) bool { return strings.HasSuffix(other, "_"+short) }); at >= 0 {
		return known[at]
	}
	if nearest := suggest.Nearest(short, shorts); nearest != "" {
		return variablePrefix + nearest
	}
	return ""
}

func (c *Config) applyFlags(from Sources, options Options) error {
	for _, name := range slices.Sorted(maps.Keys(from.Flags)) {
		k, ok := findKey(c.keys(), name)
		if !ok {
			return &FlagError{flagFor(name), errors.New("is not a setting")}
		}
		if err := k.set(untyped(from.Flags[name])); err != nil {
			return &FlagError{flagFor(name), err}
		}
	}
	if err := options.addPairs(from.Options); err != nil {
		return &FlagError{"--option", err}
	}
	return nil
}
