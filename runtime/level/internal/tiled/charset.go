//go:build !js

package tiled

import (
	"io"

	"golang.org/x/text/encoding/htmlindex"
)

// decodeCharset turns text in the encoding that a file declares into UTF-8.
func decodeCharset(label string, input io.Reader) (decoded io.Reader, isKnown bool) {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return nil, false
	}
	return encoding.NewDecoder().Reader(input), true
}
