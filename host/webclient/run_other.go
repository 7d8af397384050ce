//go:build !js

package webclient

import (
	"fmt"
	"os"
)

func run(Options) {
	fmt.Fprintln(os.Stderr, "This program is a browser client. Build it with GOOS=js GOARCH=wasm.")
	os.Exit(2)
}
