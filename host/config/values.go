package config

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gamehost/gamehost/internal/suggest"
)

// reader checks and converts a value from TOML, or an untyped one. Its errors follow the key's name.
type reader[T any] func(value any) (T, error)

// untyped is the text of a variable or a flag, which may spell a value of any type.
type untyped string

func mismatch(wanted string, value any) error {
	return fmt.Errorf("must be %s, not %s", wanted, describe(value))
}

func describe(value any) string {
	switch v := value.(type) {
	case string:
		return fmt.Sprintf("the text %.80q", v)
	case untyped:
		return fmt.Sprintf("%.80q", v)
	case []any, []map[string]any:
		return "a list"
	case map[string]any:
		return "a table"
	case time.Time:
		return "a date or time"
	}
	return fmt.Sprint(value)
}

func asText(value any) (string, bool) {
	if s, ok := value.(untyped); ok {
		return string(s), true
	}
	s, ok := value.(string)
	return s, ok
}

func asNumber(value any) (float64, bool) {
	switch v := value.(type) {
	case int64:
		return float64(v), true
	case float64:
		return v, !math.IsNaN(v)
	case untyped:
		n, err := strconv.ParseFloat(string(v), 64)
		return n, err == nil && !math.IsNaN(n)
	}
	return 0, false
}

func text(value any) (string, error) {
	s, ok := asText(value)
	if !ok {
		return "", mismatch("text in quotes", value)
	}
	return s, nil
}

// filePath does not quote what it refuses, which may be a private key.
func filePath(value any) (string, error) {
	s, err := text(value)
	if err == nil && (s == "" || strings.Contains(s, "-----BEGIN")) {
		return "", errors.New("must be the path of a file")
	}
	return s, err
}

func folderOrOff(value any) (string, error) {
	// A flag in its place means that the folder was left out, as in --record --production.
	if s, _ := asText(value); s != "" && !strings.HasPrefix(s, "--") {
		return s, nil
	}
	return "", mismatch(`the path of a folder, or "off"`, value)
}

func boolean(value any) (bool, error) {
	switch v := value.(type) {
	case bool:
		return v, nil
	case untyped:
		if b, err := strconv.ParseBool(string(v)); err == nil {
			return b, nil
		}
	}
	return false, mismatch("true or false", value)
}

func optionalBoolean(value any) (*bool, error) {
	on, err := boolean(value)
	return &on, err
}

func whole[T int | int64](least, most T) reader[T] {
	return func(value any) (T, error) {
		n, ok := asNumber(value)
		if !ok || n != math.Trunc(n) || n < float64(least) || n > float64(most) {
			return 0, mismatch(fmt.Sprintf("a whole number from %d to %d", least, most), value)
		}
		return T(n), nil
	}
}

func seed(value any) (*int64, error) {
	switch v := value.(type) {
	case int64:
		return &v, nil
	case untyped:
		if n, err := strconv.ParseInt(string(v), 10, 64); err == nil {
			return &n, nil
		}
	}
	return nil, mismatch("a whole number of at most 64 bits", value)
}

func orUnlimited[T any](unlimited T, read reader[T]) reader[T] {
	return func(value any) (T, error) {
		if s, _ := asText(value); s == "unlimited" {
			return unlimited, nil
		}
		result, err := read(value)
		if err != nil {
			err = fmt.Errorf(`%w; write "unlimited" for no limit`, err)
		}
		return result, err
	}
}

func duration(least, most time.Duration) reader[time.Duration] {
	return func(value any) (time.Duration, error) {
		seconds, ok := asNumber(value)
		if s, isText := asText(value); isText && !ok {
			d, err := time.ParseDuration(strings.ReplaceAll(s, " ", ""))
			seconds, ok = d.Seconds(), err == nil
		}
		if !ok || seconds < least.Seconds() || seconds > most.Seconds() {
			return 0, mismatch(fmt.Sprintf(`from %g to %g seconds, as a number or as text like "1500ms" or "2m"`, least.Seconds(), most.Seconds()), value)
		}
		return time.Duration(math.Round(seconds * float64(time.Second))), nil
	}
}

var (
	sizePattern = regexp.MustCompile(`^([0-9.]+) ?([a-z]+)$`)
	sizeUnits   = map[string]float64{"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": kib, "mib": mib, "gib": gib}
)

func size[T int | int64](least, most T) reader[T] {
	return func(value any) (T, error) {
		bytes, ok := asNumber(value)
		s, _ := asText(value)
		if parts := sizePattern.FindStringSubmatch(strings.ToLower(s)); parts != nil {
			bytes, ok = asNumber(untyped(parts[1]))
			bytes *= sizeUnits[parts[2]]
		}
		if !ok || bytes < float64(least) || bytes > float64(most) {
			return 0, mismatch(fmt.Sprintf("a size from %q to %q, or a number of bytes between those", sizeText(int64(least)), sizeText(int64(most))), value)
		}
		return T(bytes), nil
	}
}

func sizeText(bytes int64) string {
	switch {
	case bytes >= gib:
		return fmt.Sprint(bytes/gib, "GiB")
	case bytes >= mib:
		return fmt.Sprint(bytes/mib, "MiB")
	}
	return fmt.Sprint(bytes/kib, "KiB")
}

func oneOf[T ~string](choices ...T) reader[T] {
	return func(value any) (T, error) {
		s, _ := asText(value)
		if slices.Contains(choices, T(s)) {
			return T(s), nil
		}
		var names, quoted []string
		for _, choice := range choices {
			names, quoted = append(names, string(choice)), append(quoted, strconv.Quote(string(choice)))
		}
		last := len(quoted) - 1
		wanted := strings.Join(quoted[:last], ", ") + " or " + quoted[last]
		return "", fmt.Errorf("%w%s", mismatch(wanted, value), suggest.Hint(s, names))
	}
}

func level(value any) (slog.Level, error) {
	name, err := oneOf("debug", "info", "warn", "error", "off")(value)
	if err != nil || name == "off" {
		return LevelOff, err
	}
	var result slog.Level
	err = result.UnmarshalText([]byte(name))
	return result, err
}

func (l *Log) addCategories(value any) error {
	table, ok := value.(map[string]any)
	if list, isUntyped := value.(untyped); isUntyped {
		table, ok = map[string]any{}, true
		for _, item := range splitList(list) {
			name, setting, found := strings.Cut(item, "=")
			if !found {
				return mismatch("a list such as net=debug,reload=off", value)
			}
			table[name] = untyped(setting)
		}
	}
	if !ok {
		return mismatch(`a table such as { net = "debug", reload = "off" }`, value)
	}
	if l.Categories == nil {
		l.Categories = map[string]slog.Level{}
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		threshold, err := level(table[name])
		if err != nil {
			return fmt.Errorf("for %q %w", name, err)
		}
		l.Categories[name] = threshold
	}
	return nil
}

func address(value any) (string, error) {
	s, _ := asText(value)
	if s == "off" {
		return "", nil
	}
	host, port, err := net.SplitHostPort(s)
	if _, portErr := strconv.ParseUint(port, 10, 16); err == nil && portErr == nil && !strings.ContainsAny(host, "/ ") {
		return s, nil
	}
	example := "7777"
	if bare, err := strconv.ParseUint(fmt.Sprint(value), 10, 16); err == nil {
		example = fmt.Sprint(bare)
	}
	return "", mismatch(fmt.Sprintf(`"off" or a host and a port up to 65535, such as "127.0.0.1:%s" (this machine) or ":%[1]s" (everyone)`, example), value)
}

func origin(value any) (string, error) {
	s, _ := asText(value)
	if s == "*" {
		return s, nil
	}
	s = strings.TrimSuffix(strings.ToLower(s), "/")
	u, err := url.Parse(s)
	if err != nil || u.Host == "" || s != u.Scheme+"://"+u.Host || strings.Contains(s, "*") {
		return "", mismatch(`"*" or a scheme and a host with no path, such as "https://example.com"`, value)
	}
	// Browsers leave out the usual port.
	if u.Scheme == "http" && u.Port() == "80" || u.Scheme == "https" && u.Port() == "443" {
		s = strings.TrimSuffix(s, ":"+u.Port())
	}
	return s, nil
}

// The length is checked apart, since a count here would compile the Unicode tables 64 times over at each start.
var playlistNamePattern = regexp.MustCompile(`^[\pL\pM\pN_-]+$`)

func playlistName(value any) (string, error) {
	s, _ := asText(value)
	if !playlistNamePattern.MatchString(s) || utf8.RuneCountInString(s) > 64 {
		return "", fmt.Errorf("%w; title is the name that players see", mismatch("up to 64 letters, digits, - and _", value))
	}
	return s, nil
}

// addressRange takes one IP address too.
func addressRange(value any) (netip.Prefix, error) {
	s, _ := asText(value)
	if ip, err := netip.ParseAddr(s); err == nil {
		return ip.Unmap().Prefix(ip.Unmap().BitLen())
	}
	prefix, err := netip.ParsePrefix(s)
	if err != nil {
		return prefix, mismatch(`an IP address or a range, such as "127.0.0.1" or "10.0.0.0/8"`, value)
	}
	return prefix, nil
}

func listOf[T any](read reader[T]) reader[[]T] {
	return func(value any) ([]T, error) {
		items, ok := value.([]any)
		if list, isUntyped := value.(untyped); isUntyped {
			for _, item := range splitList(list) {
				items = append(items, untyped(item))
			}
		} else if !ok {
			return nil, mismatch("a list in [ ]", value)
		}
		var results []T
		for _, item := range items {
			result, err := read(item)
			if err != nil {
				return nil, fmt.Errorf("has an entry that %w", err)
			}
			results = append(results, result)
		}
		return results, nil
	}
}

func splitList(list untyped) []string {
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == ',' || r == ' ' })
}
