package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxExact is the largest whole number that Lua holds exactly.
const maxExact = 1 << 53

// optionValue converts a value from TOML to the plain data that Options holds.
func optionValue(value any) (any, error) {
	switch v := value.(type) {
	case int64:
		if v > maxExact || v < -maxExact {
			return nil, fmt.Errorf("holds %d, which is too long for a Lua number; put it in quotes", v)
		}
		return float64(v), nil
	case time.Time:
		return nil, errors.New("holds a date or time, which Lua does not have; put it in quotes")
	case []any:
		return optionList(v)
	case []map[string]any:
		return optionList(v)
	case map[string]any:
		table := make(map[string]any, len(v))
		for _, name := range slices.Sorted(maps.Keys(v)) {
			var err error
			if table[name], err = optionValue(v[name]); err != nil {
				return nil, err
			}
		}
		return table, nil
	}
	return value, nil
}

func optionList[T any](items []T) (any, error) {
	list := make([]any, len(items))
	for i, item := range items {
		var err error
		if list[i], err = optionValue(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// Codes such as 007, and ids too long to be exact, are not numbers.
var numberPattern = regexp.MustCompile(`^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$`)

// parseOption reads NAME=VALUE. Double quotes around the value make it text whatever it spells.
func parseOption(pair string) (name string, value any, err error) {
	name, written, found := strings.Cut(pair, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return "", nil, mismatch("NAME=VALUE, such as ScoreLimit=10", untyped(pair))
	}
	switch {
	case written == "true" || written == "false":
		return name, written == "true", nil
	case numberPattern.MatchString(written):
		value, err = strconv.ParseFloat(written, 64)
		return name, value, err
	case len(written) >= 2 && written[0] == '"' && written[len(written)-1] == '"':
		return name, written[1 : len(written)-1], nil
	}
	return name, written, nil
}

func (o Options) addPairs(pairs []string) error {
	for _, pair := range pairs {
		name, value, err := parseOption(pair)
		if err != nil {
			return err
		}
		o[name] = value
	}
	return nil
}

// merged returns the layers in one, later ones over earlier ones.
func merged(layers ...Options) Options {
	all := Options{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
