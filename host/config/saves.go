package config

import (
	"errors"
	"net/url"
	"strings"
	"time"
)

// Saves is the [saves] table.
type Saves struct {
	Store                     SaveStore
	LoadTimeout, FlushTimeout time.Duration
	// LeaseTime is how long a host that has stopped answering keeps its exclusive saves.
	LeaseTime time.Duration
	// ListenURL, if set, is the way to a PostgreSQL store on which the host hears other hosts' messages.
	ListenURL SaveStore
}

// SaveStore is the path of an SQLite file, a PostgreSQL URL, or SavesInMemory.
// It prints without a URL's password and parameters.
type SaveStore string

// SavesInMemory keeps nothing after the run.
const SavesInMemory SaveStore = "memory"

// IsPostgres reports whether s is a PostgreSQL URL.
func (s SaveStore) IsPostgres() bool {
	return strings.HasPrefix(string(s), "postgres://") || strings.HasPrefix(string(s), "postgresql://")
}

func (s SaveStore) String() string {
	if s.Check() != nil {
		return "(not a valid store)"
	}
	if !s.IsPostgres() {
		return string(s)
	}
	u, _ := url.Parse(string(s)) // Check has parsed it
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// MarshalText keeps the password out of JSON logs too.
func (s SaveStore) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Check reports what is wrong with s. It never quotes s, which may hold a password in any place.
func (s SaveStore) Check() error {
	if !s.IsPostgres() {
		// A colon is fine after a drive letter.
		if s == "" || strings.ContainsAny(string(s), "=@\x00") || strings.LastIndex(string(s), ":") > 1 {
			return errors.New(`must be a file such as "saves.db", a URL such as "postgres://user:password@host/database", or "memory"`)
		}
		return nil
	}
	// A password with a bare / ? # or @ would be read as part of the host or the database, which errors name.
	u, err := url.Parse(string(s))
	if err != nil || strings.Count(string(s), "@") > 1 || strings.Contains(string(s), "#") || u.User == nil && strings.Contains(string(s), "@") {
		return errors.New(`must be a URL such as "postgres://user:password@host:5432/database"; in a password write %40 for @, %2F for /, %3F for ?, %23 for # and %25 for %`)
	}
	return nil
}

func saveStore(value any) (SaveStore, error) {
	s, _ := asText(value)
	return SaveStore(s), SaveStore(s).Check()
}

func listenURL(value any) (SaveStore, error) {
	s, isText := asText(value)
	if isText && s == "" {
		return "", nil
	}
	if !SaveStore(s).IsPostgres() {
		return "", errors.New(`must be a URL such as "postgres://user:password@host/database"`)
	}
	return saveStore(value)
}
