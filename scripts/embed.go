// Package scripts builds the standard Lua library and the sample games' scripts into the binary.
package scripts

import "embed"

// Std holds std/, which every game can require.
//
//go:embed std
var Std embed.FS

// Samples holds the scripts of the sample games.
//
//go:embed */*.lua */*.csv */server/*
var Samples embed.FS
