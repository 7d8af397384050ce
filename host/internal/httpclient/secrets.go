package httpclient

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/outbound"
)

// A secret shorter than this would be found by chance, so it is looked for only in the reply to a request that sent it.
const distinctiveLength = 8

type secret struct {
	// name is in upper case.
	name, value string
	pattern     func() *regexp.Regexp
}

// secrets has the longest first, since one may be a part of another.
type secrets []secret

func newSecrets(values map[string]config.Secret) (all secrets) {
	for name, value := range values {
		if value != "" {
			all = append(all, secret{strings.ToUpper(name), string(value), sync.OnceValue(func() *regexp.Regexp { return echoPattern(string(value)) })})
		}
	}
	slices.SortFunc(all, func(a, b secret) int { return cmp.Or(len(b.value)-len(a.value), cmp.Compare(a.name, b.name)) })
	return all
}

// valueOf returns "" for a secret that is not set.
func (all secrets) valueOf(name string) string {
	for _, s := range all {
		if strings.EqualFold(s.name, name) {
			return s.value
		}
	}
	return ""
}

// secretsOf returns the names of the secrets that a request sends, in upper case and in order.
func secretsOf(r outbound.Request) (names []string) {
	for _, text := range append(slices.Collect(maps.Values(r.Headers)), r.URL, r.Body) {
		for _, part := range text {
			if part.Secret != "" {
				names = append(names, strings.ToUpper(part.Secret))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// toHide returns the secrets to look for in what answers a request.
func (all secrets) toHide(r outbound.Request) secrets {
	sent := secretsOf(r)
	return slices.DeleteFunc(slices.Clone(all), func(s secret) bool { return len(s.value) < distinctiveLength && !slices.Contains(sent, s.name) })
}

// hide puts a placeholder in the place of each secret in a text.
func (all secrets) hide(text string) string {
	for _, s := range all {
		text = s.pattern().ReplaceAllLiteralString(text, outbound.Placeholder(s.name))
	}
	return text
}

func (all secrets) hideIn(reply outbound.Reply) outbound.Reply {
	reply.Body, reply.Problem = all.hide(reply.Body), all.hide(reply.Problem)
	for name, value := range reply.Headers {
		reply.Headers[name] = all.hide(value)
		// A name has lost its case by now, so the pattern would miss it.
		if slices.ContainsFunc(all, func(s secret) bool {
			return len(s.value) >= distinctiveLength && strings.Contains(name, strings.ToLower(s.value))
		}) {
			delete(reply.Headers, name)
		}
	}
	return reply
}

// hideInGoLog filters the standard logger for the rest of the process. When a backend sends more than its
// Content-Length, net/http quotes the surplus there, and has no setting to stop that.
func (all secrets) hideInGoLog() {
	if distinctive := all.toHide(outbound.Request{}); len(distinctive) > 0 {
		log.SetOutput(hidingWriter{distinctive, log.Writer()})
	}
}

type hidingWriter struct {
	secrets secrets
	next    io.Writer
}

func (w hidingWriter) Write(line []byte) (int, error) {
	_, err := io.WriteString(w.next, w.secrets.hide(string(line)))
	return len(line), err
}

// These are the short forms that some characters have in JSON, in a form and in HTML.
var shortEscapes = map[rune]string{
	'\n': `\\+n`, '\r': `\\+r`, '\t': `\\+t`, ' ': `\+|%2b`, '&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\'': "&apos;",
}

// echoPattern matches a secret as it is, and as a backend may have escaped it. Each character is matched by itself,
// since backends differ in which they escape: "a+b/c" comes back as "a%2Bb%2Fc", "a\u002Bb/c" or "a+b\/c".
func echoPattern(value string) *regexp.Regexp {
	var pattern strings.Builder
	for _, r := range value {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			pattern.WriteRune(r)
			continue
		}
		var asLatin1 string
		for _, b := range []byte(string(r)) {
			asLatin1 += characterPattern(rune(b)) // many servers read each byte of a header as one character
		}
		fmt.Fprintf(&pattern, "(?:%s|%s)", characterPattern(r), asLatin1)
	}
	return regexp.MustCompile(pattern.String())
}

func characterPattern(r rune) string {
	var percent, unicode string
	for _, b := range []byte(string(r)) {
		percent += fmt.Sprintf("%%(?:25)*%02x", b) // %25 is a % that was escaped again
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		unicode += fmt.Sprintf(`\\+u%04x`, unit)
	}
	forms := []string{percent, unicode, fmt.Sprintf("&#0*%d;|&#x0*%x;", r, r)}
	if short, has := shortEscapes[r]; has {
		forms = append(forms, short)
	}
	return fmt.Sprintf(`(?:(?i:%s)|\\*%s)`, strings.Join(forms, "|"), regexp.QuoteMeta(string(r)))
}
