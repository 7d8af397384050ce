// Package outbound is a room's side of the HTTP requests that its scripts make: what is allowed, and how a reply gets back
// into a frame and onto the tape. It opens no socket and knows no secret's value. Those are a Sender's.
package outbound

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Request is what a script asks for.
type Request struct {
	Method string
	URL    Text
	// Headers are by their names in lower case.
	Headers map[string]Text
	Body    Text
	// Timeout is in seconds. 0 takes that of the Limits.
	Timeout float64
}

// Reply is what a script gets back. Recordings store it, so a field is never renamed.
type Reply struct {
	Status int
	// Headers are by their names in lower case.
	Headers map[string]string
	Body    string
	// Problem says why there is no reply. The other fields are then empty.
	Problem string
}

// Limits are the settings of [outbound].
type Limits struct {
	// Allow has origins as Origin writes them.
	Allow []string
	// Timeout is in seconds, for a whole request with its redirects.
	Timeout float64
	// MaxSize is the bytes of a request's body, and of a reply's.
	MaxSize int
	// RequestsPerSecond is for one room; 0 is no limit.
	RequestsPerSecond int
}

// MaxHeadSize bounds the bytes of a request's URL and headers together, and those of a reply's headers.
const MaxHeadSize = 64 << 10

// Origin returns a URL's scheme, host and port, in lower case and without the scheme's usual port.
func Origin(u *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}

// Allows reports whether a request may go to a URL.
func (l Limits) Allows(u *url.URL) bool { return slices.Contains(l.Allow, Origin(u)) }

// check returns why a request is not sent.
func (l Limits) check(r Request) error {
	headSize := r.URL.Size()
	for name, value := range r.Headers {
		headSize += len(name) + value.Size()
	}
	if headSize > MaxHeadSize {
		return fmt.Errorf("the request's URL and headers have %d bytes, over the limit of %d", headSize, MaxHeadSize)
	}
	if r.Body.Size() > l.MaxSize || len(r.Body.String()) > l.MaxSize { // the first spares escaping a huge one
		return fmt.Errorf("the request's body is over outbound.max_size, which is %d bytes", l.MaxSize)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		if err := checkHeader(name, r.Headers[name]); err != nil {
			return err
		}
	}
	return l.checkURL(r.URL)
}

func checkHeader(name string, value Text) error {
	for _, part := range value {
		if strings.ContainsFunc(part.Text, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }) {
			return fmt.Errorf("the header %s has a line break or another control character", name)
		}
	}
	return checkSecretIsJoined("the header "+name, value)
}

// checkSecretIsJoined finds a Secret that was turned into text. A player's text is escaped in a URL, and so never counts there.
func checkSecretIsJoined(place string, text Text) error {
	if slices.ContainsFunc(text, func(part Part) bool {
		return part.Escape == EscapeNone && strings.Contains(part.Text, placeholderStart)
	}) {
		return fmt.Errorf(`%s has only the name of a secret; join a Secret with .., as in "Bearer " .. Secret("backend"), `+
			"and not with tostring or string.format", place)
	}
	return nil
}

func (l Limits) checkURL(text Text) error {
	if err := checkSecretIsJoined("the URL", text); err != nil {
		return err
	}
	u, err := url.Parse(text.Fill(func(string) string { return "secret" }))
	if failure, found := errors.AsType[*url.Error](err); found {
		return fmt.Errorf("the URL %.200q is not valid: %w", text, failure.Err)
	}
	// A secret has changed the origin if another value gives another one.
	other, err := url.Parse(text.Fill(func(string) string { return "other" }))
	switch {
	case err != nil || other.Host != u.Host || len(text) > 0 && text[0].Secret != "":
		return errors.New(`a Secret cannot be in a URL's origin; write it as in "https://example.com/hooks/" .. Secret("hook")`)
	case u.Scheme != "http" && u.Scheme != "https" || u.Host == "":
		return fmt.Errorf("the URL %.200q must start with https:// or http://, and a host", text)
	case u.User != nil:
		return errors.New("a URL cannot have a user or a password; send an Authorization header")
	case !l.Allows(u):
		return fmt.Errorf("%.200q is not allowed; add it to outbound.allow in gamehost.toml", Origin(u))
	case strings.Contains(u.RawQuery, " "):
		return fmt.Errorf("the URL %.200q has a space in its query; give the parameters as Query, which escapes them", text)
	case strings.Contains(text.String(), "#"):
		return fmt.Errorf("the URL %.200q has a #, and what follows that is never sent; escape it with Http.Escape, or use Query", text)
	case slices.ContainsFunc(strings.Split(u.EscapedPath(), "/"), func(segment string) bool { return segment == ".." }):
		// Escaping leaves dots alone, so a player who is named ".." would reach another route.
		return fmt.Errorf("the URL %.200q has .. in its path", text)
	}
	return nil
}

// Origin returns that of a request that has passed the Limits.
func (r Request) Origin() string {
	u, err := url.Parse(r.URL.Fill(func(string) string { return "secret" }))
	if err != nil {
		return ""
	}
	return Origin(u)
}

// TimedOut is the problem of a request whose time has run out.
func (r Request) TimedOut() Reply {
	return Reply{Problem: fmt.Sprintf("%s did not answer within %g s", r.Origin(), r.Timeout)}
}

// TooLarge is the problem of a request whose reply is past the limit.
func (l Limits) TooLarge(r Request) Reply {
	return Reply{Problem: fmt.Sprintf("the reply of %s is over outbound.max_size, which is %d bytes", r.Origin(), l.MaxSize)}
}
