package tiled

import (
	"io"
	"strings"
	"syscall/js"
)

// decodeCharset uses the browser's decoder. It follows the same standard as the server's, whose tables
// would add half a megabyte to the download.
func decodeCharset(label string, input io.Reader) (decoded io.Reader, isKnown bool) {
	defer func() { _ = recover() }() // TextDecoder throws for a label that it does not know
	decoder := js.Global().Get("TextDecoder").New(label)
	content, _ := io.ReadAll(input) // it is in memory
	bytes := js.Global().Get("Uint8Array").New(len(content))
	js.CopyBytesToJS(bytes, content)
	return strings.NewReader(decoder.Call("decode", bytes).String()), true
}
