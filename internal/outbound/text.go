package outbound

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Text is a URL, a header's value or a body. It names its secrets, and only the sender fills them in.
type Text []Part

// Part is some text or, if Secret is set, the secret of that name.
type Part struct {
	Text, Secret string
	Escape       Escape
}

// Escape says how a part is written.
type Escape uint8

// The escapes.
const (
	EscapeNone Escape = iota
	// EscapeURL is for a parameter, or one segment of a path.
	EscapeURL
	// EscapePath is EscapeURL that keeps slashes, which the tokens of some webhooks have.
	EscapePath
	// EscapeJSON is for the inside of a JSON string.
	EscapeJSON
)

// Apply returns text as it is written.
func (e Escape) Apply(text string) string {
	switch e {
	case EscapeURL:
		return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
	case EscapePath:
		return strings.ReplaceAll(EscapeURL.Apply(text), "%2F", "/")
	case EscapeJSON:
		quoted, _ := json.Marshal(text) // a string always has an encoding
		return string(quoted[1 : len(quoted)-1])
	}
	return text
}

// Plain returns a Text with no secret.
func Plain(text string) Text { return Text{{Text: text}} }

// InURL returns the text with its secrets escaped for a URL. The rest stays as the script wrote it.
func (t Text) InURL() Text {
	escaped := slices.Clone(t)
	for i := range escaped {
		if escaped[i].Secret != "" {
			escaped[i].Escape = EscapePath
		}
	}
	return escaped
}

// Fill returns the text, with what valueOf gives for the name of each secret.
func (t Text) Fill(valueOf func(name string) string) string {
	return t.join(func(part Part) string { return part.Escape.Apply(valueOf(part.Secret)) })
}

// String has a Placeholder for each secret.
func (t Text) String() string {
	return t.join(func(part Part) string { return Placeholder(part.Secret) })
}

func (t Text) join(writeSecret func(Part) string) string {
	var text strings.Builder
	for _, part := range t {
		if part.Secret != "" {
			text.WriteString(writeSecret(part))
		} else {
			text.WriteString(part.Escape.Apply(part.Text))
		}
	}
	return text.String()
}

// Size counts the bytes that are not secrets, before they are escaped.
func (t Text) Size() (bytes int) {
	for _, part := range t {
		bytes += len(part.Text)
	}
	return bytes
}

// HasSecret reports whether any part is one.
func (t Text) HasSecret() bool {
	return slices.ContainsFunc(t, func(part Part) bool { return part.Secret != "" })
}

const placeholderStart = "[secret "

// Placeholder is what is shown in the place of a secret.
func Placeholder(name string) string { return placeholderStart + strings.ToLower(name) + "]" }

// SecretPrefix starts the name of each environment variable that holds a secret.
const SecretPrefix = "GAMEHOST_SECRET_"

// SecretVariable returns the environment variable that holds a secret.
func SecretVariable(name string) string { return SecretPrefix + strings.ToUpper(name) }
