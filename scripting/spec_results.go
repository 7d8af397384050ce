//go:build !js

package scripting

import "github.com/gamehost/gamehost/scripting/internal/spec"

// SpecResult is the outcome of one test.
type SpecResult = spec.Result

// SpecStatus says how a test ended.
type SpecStatus = spec.Status

// The ways in which a test ends.
const (
	SpecPassed  = spec.Passed
	SpecFailed  = spec.Failed
	SpecPending = spec.Pending
)
