// Package assets builds the art and the sounds of the sample games into the binary.
package assets

import "embed"

// Samples holds the samples' assets.
//
//go:embed *
var Samples embed.FS
