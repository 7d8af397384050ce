// Package stubs holds the definitions of the Lua API for the Lua language server.
// They are generated: run `go generate ./scripting/stubs` after changing a binding.
package stubs

import "embed"

//go:generate go test ../internal/apidoc -run TestGeneratedFilesAreCurrent -count=1 -update

// Files holds one .lua file for each topic, for a game's editor settings to list as a library.
//
//go:embed *.lua
var Files embed.FS
