// Package experiences builds the sample experiences into the binary.
package experiences

import "embed"

// Samples holds the sample experiences and their maps.
//
//go:embed *
var Samples embed.FS
