// Package gamehost only builds source code into the binary. To embed a host, import host.
package gamehost

import "embed"

// ClientSource holds the Go source of the browser client, which a host compiles to WebAssembly
// when a player first asks for it. The .wasm itself is not kept, since most commits would change it.
//
//go:embed go.mod go.sum internal runtime scripting scripts
//go:embed net/internal net/replication net/session net/transport
//go:embed host/webclient host/internal/*/*.go host/internal/web/client
var ClientSource embed.FS
