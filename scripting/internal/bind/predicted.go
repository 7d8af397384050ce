package bind

import (
	"slices"
	"strings"
)

// PredictedHook is Hook for the one method of a class that clients replay. It may change only its declared state.
func (b *Base[S]) PredictedHook(name, doc string, params ...Slotted) *Entry {
	b.base.PredictedHook = name
	return b.Hook(name, doc, params...)
}

// A predicted method may call only what is known to change nothing outside its state. So a new binding is refused
// there until it is listed here, or is named as a question.
var (
	questionPrefixes = []string{"Get", "Is", "Has"}
	harmlessSections = []string{"Vector", "Rotator", "Log", "Json", "PredictedMovement"}
	harmlessNames    = []string{
		"Vector", "Rotator", "Raycast", "RaycastAll", "Sweep", "SweepAll", "FindPath", "TagMatches", "TagSet", "Contains", "Count",
		"Clamp", "Round", "Lerp", "Split", "Find", "Text",
		"DrawDebugLine", "DrawDebugArrow", "DrawDebugCircle", "DrawDebugBox", "DrawDebugString",
	}
)

func (e *Entry) isHarmless() bool {
	if e.Name == "GetInput" {
		return false // a replay would read the keys of a later frame
	}
	return e.Role == OperatorEntry || slices.Contains(harmlessSections, e.section.Name) || slices.Contains(harmlessNames, e.Name) ||
		slices.ContainsFunc(questionPrefixes, func(prefix string) bool { return strings.HasPrefix(e.Name, prefix) })
}

// runPredicted is run for a call that a predicted method makes.
func (b Body[S]) runPredicted(c Call, self S, first int) int {
	if !c.entry.isHarmless() {
		c.RefuseInPrediction(c.L, "call "+c.entry.title())
	}
	results := b.run(c, self, first)
	for i := range results {
		c.GiveToPrediction(c.L.Get(-1 - i))
	}
	return results
}
