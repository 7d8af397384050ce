package replay

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Difference is where a replay first went another way than the match.
type Difference struct {
	Frame int
	Time  float64
	// IsOfEdit is set if the edited code differs from the recorded code. If not, the recorded code itself departs from the recording.
	IsOfEdit bool
	// What has a line for each thing that differs in that frame. They may hold players' text.
	What []string
}

// Lines of a Difference past this many are only counted.
const maxLines = 8

func (d *Difference) String() string {
	subject := "the replay departs from the recording"
	if d.IsOfEdit {
		subject = "the edited game first differs from the match"
	}
	return fmt.Sprintf("%s at frame %d (%.2f s):%s", subject, d.Frame, d.Time, indented(d.What))
}

func indented(lines []string) string {
	if more := len(lines) - maxLines; more > 0 {
		lines = append(slices.Clip(lines[:maxLines]), fmt.Sprintf("and %d more", more))
	}
	return "\n  " + strings.Join(lines, "\n  ")
}

// departures compares the frame that was just played with what the recording noted of it.
func (r *run) departures(frame recording.Frame) []string {
	what := compareLines("printed", notesAt[string](frame, peer.PrintPlace), r.printed, "in the match", "in the replay")
	for _, class := range r.server.DepartedClasses() {
		what = append(what, fmt.Sprintf("the objects of class %.80s have come to differ since their last checksum", class))
	}
	return what
}

// An edit moves lines, which makes no error another one.
var lineNumber = regexp.MustCompile(`\.lua:\d+`)

// compare lists what differs between two runs after the same frame. The labels say which is which.
func compare(a, b *run, inA, inB string) []string {
	what := compareObjects(a.server.Engine(), b.server.Engine(), inA, inB)
	what = append(what, compareLines("printed", a.printed, b.printed, inA, inB)...)
	isSameError := func(x, y string) bool {
		return lineNumber.ReplaceAllString(x, "") == lineNumber.ReplaceAllString(y, "")
	}
	if !slices.EqualFunc(a.logged, b.logged, isSameError) {
		what = append(what, compareLines("the error is", a.logged, b.logged, inA, inB)...)
	}
	if a.server.Err() == nil && b.server.Err() != nil {
		what = append(what, fmt.Sprintf("the game fails %s: %v", inB, b.server.Err()))
	}
	return what
}

// compareLines names the first line that differs.
func compareLines(verb string, a, b []string, inA, inB string) []string {
	quote := func(lines []string, i int) string {
		if i >= len(lines) {
			return "nothing"
		}
		return fmt.Sprintf("%.300q", lines[i])
	}
	for i := range max(len(a), len(b)) {
		if i >= min(len(a), len(b)) || a[i] != b[i] {
			return []string{fmt.Sprintf("%s %s %s, and %s %s", verb, quote(a, i), inA, quote(b, i), inB)}
		}
	}
	return nil
}

func compareObjects(a, b *engine.Engine, inA, inB string) (what []string) {
	objectsOfB := b.Objects()
	unmatched := make(map[peer.Address]*engine.Object, len(objectsOfB))
	for _, o := range objectsOfB {
		unmatched[peer.AddressOf(o)] = o
	}
	// An actor stands for its components, which follow it in the lists.
	var alone *engine.Actor
	noteAlone := func(o *engine.Object, where string) {
		if o.HostActor() == nil || o.HostActor() != alone {
			what = append(what, fmt.Sprintf("%s exists only %s", pathOf(o), where))
			alone = o.AsActor()
		}
	}
	for _, o := range a.Objects() {
		address := peer.AddressOf(o)
		if other := unmatched[address]; other != nil {
			what = append(what, compareProperties(o, other, inA, inB)...)
			delete(unmatched, address)
		} else {
			noteAlone(o, inA)
		}
	}
	for _, o := range objectsOfB {
		if unmatched[peer.AddressOf(o)] != nil {
			noteAlone(o, inB)
		}
	}
	return what
}

// compareProperties leaves out those that an edit added or removed.
func compareProperties(a, b *engine.Object, inA, inB string) (what []string) {
	for _, p := range a.Layout().Properties {
		q := b.Layout().Property(p.Name)
		if q == nil || a.Layout().Property(p.Name) != p {
			continue
		}
		if x, y := a.Peek(p), b.Peek(q); !isSame(x, y) {
			where, x, y := narrow(x, y)
			what = append(what, fmt.Sprintf("%s.%s%s is %s %s, and %s %s", pathOf(a), p.Name, where, describe(x), inA, describe(y), inB))
		}
	}
	return what
}

// isSame is Equal for values of two engines, whose references can only have the same addresses.
func isSame(a, b schema.Value) bool {
	return a.Equal(b) || bytes.Equal(peer.AppendValue(nil, a), peer.AppendValue(nil, b))
}

// narrow goes down into two collections with the same keys, to the first values that differ.
func narrow(a, b schema.Value) (where string, x, y schema.Value) {
	if c, d := a.Collection(), b.Collection(); c != nil && d != nil && c.Len() == d.Len() {
		for i := 0; i < c.Len() && c.KeyAt(i).Equal(d.KeyAt(i)); i++ {
			if !isSame(c.At(i), d.At(i)) {
				where, x, y = narrow(c.At(i), d.At(i))
				return "[" + c.KeyAt(i).String() + "]" + where, x, y
			}
		}
	}
	return "", a, b
}

func describe(v schema.Value) string {
	const mostItems = 8
	switch c := v.Collection(); {
	case c != nil:
		var items []string
		for i := range min(c.Len(), mostItems) {
			item := describe(c.At(i))
			if c.Kind() != schema.KindList {
				item = "[" + c.KeyAt(i).String() + "] = " + item
			}
			items = append(items, item)
		}
		if c.Len() > mostItems {
			items = append(items, fmt.Sprintf("and %d more", c.Len()-mostItems))
		}
		return "{" + strings.Join(items, ", ") + "}"
	case v.Kind() == schema.KindFloat:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64) // every digit, since the two may differ only in the last
	case v.Kind() == schema.KindString:
		return fmt.Sprintf("%.300q", v.Text())
	default:
		return v.String()
	}
}

func pathOf(o *engine.Object) string {
	if c := o.AsComponent(); c != nil {
		return c.Owner().Name() + "." + c.Name()
	}
	return o.Name()
}
