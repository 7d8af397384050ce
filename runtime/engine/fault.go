package engine

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gamehost/gamehost/internal/termtext"
)

// Traced is an error that knows the calls that led to it.
type Traced interface {
	error
	StackTrace() string
}

// ErrDisabled is the error of a Method that refuses to run after a fault that has been reported. Report ignores it.
var ErrDisabled = errors.New("this callback ran past a limit, and is not called again until the next reload")

// ActingPlayer returns a number for the player on whose behalf game code is running, or 0. A callback that
// runs past a limit is stopped for that player alone. A timer runs on behalf of the player who started it.
func (e *Engine) ActingPlayer() int64 { return e.actingPlayer }

// SetActingPlayer changes ActingPlayer, until the caller puts the old number back. A player's number is the
// Serial of an object that stands for it, such as its controller, or is negative while it has none.
func (e *Engine) SetActingPlayer(player int64) { e.actingPlayer = player }

// TooManyError says that game code has made more of something than any game needs.
type TooManyError struct {
	Things string
	Limit  int
}

func (e TooManyError) Error() string {
	return fmt.Sprintf("there are %d %s, which is the most there may be; does each one make more?", e.Limit, e.Things)
}

// Runaway tells a script's machine to stop the callback, which would otherwise fail again in every frame.
func (TooManyError) Runaway() {}

const (
	// One place logs this many different messages. After that, those that differ only in their numbers
	// are one fault, for as many again, and then all the rest are one.
	maxMessagesPerPlace = 10
	// Past this many faults the log starts afresh, so that its memory is bounded and no new fault is hidden.
	maxDistinctFaults = 2000
	// A message may quote a client's text, or a huge string.
	maxMessageLength = 4000
	// placeDepth is how many lines of a traceback tell one place from another. A recursion varies the rest.
	placeDepth = 6
)

var (
	// One mistake in a class is one fault, though each instance puts its own name in the message.
	instanceNumber = regexp.MustCompile(`_\d+\b`)
	// anyNumber matches an address such as 0xc000a1 too.
	anyNumber = regexp.MustCompile(`0x[0-9a-f]+|-?\d[\d.]*(e[-+]\d+)?`)
)

type faultLog struct {
	repeats map[faultKey]*fault
	order   []*fault
	// messages counts the faults of each place.
	messages map[string]int
	total    int
	warned   map[string]float64
}

// faultKey has a place only for a fault that stands for many messages.
type faultKey struct{ place, message string }

type fault struct {
	message       string
	count, logged int
}

// Report logs an error that ended a callback of o, which may be nil. A repeat is only counted,
// and its count is logged as a warning at 10, 100, 1000 and so on.
func (e *Engine) Report(o *Object, callback string, err error) {
	if errors.Is(err, ErrDisabled) {
		return
	}
	log := &e.faults
	log.total++
	traceback := ""
	if traced, ok := errors.AsType[Traced](err); ok {
		traceback = traced.StackTrace()
	}
	message, place := termtext.Shorten(err.Error(), maxMessageLength), placeOfFault(o, callback, traceback)
	key, note := log.keyOf(place, message)
	if f := log.repeats[key]; f != nil {
		f.count++
		if f.count == f.logged*10 {
			e.logRepeats(f)
		}
		return
	}
	if len(log.order) >= maxDistinctFaults {
		e.ForgetFaults()
	}
	if log.repeats == nil {
		log.repeats, log.messages = map[faultKey]*fault{}, map[string]int{}
	}
	f := &fault{message: message + note, count: 1, logged: 1}
	log.repeats[key] = f
	log.order = append(log.order, f)
	log.messages[place]++

	attributes := []any{"category", "script"}
	if o != nil {
		attributes = append(attributes, "object", o.Name())
	}
	attributes = append(attributes, "in", callback)
	if traceback != "" {
		attributes = append(attributes, "traceback", traceback)
	}
	e.config.Log.Error(f.message, attributes...)
}

// placeOfFault tells apart the pieces of code that errors come from, whatever their messages say.
func placeOfFault(o *Object, callback, traceback string) string {
	if traceback == "" && o != nil {
		return callback + "\n" + o.class.name
	}
	lines := strings.SplitN(traceback, "\n", placeDepth+1)
	return callback + "\n" + strings.Join(lines[:min(len(lines), placeDepth)], "\n")
}

// keyOf returns the fault that a message counts as, and what to add to it if that stands for others too.
func (l *faultLog) keyOf(place, message string) (key faultKey, note string) {
	key = faultKey{message: instanceNumber.ReplaceAllLiteralString(message, "_")}
	if l.repeats[key] != nil || l.messages[place] < maxMessagesPerPlace {
		return key, ""
	}
	key = faultKey{place, anyNumber.ReplaceAllLiteralString(message, "0")}
	if l.repeats[key] != nil || l.messages[place] < 2*maxMessagesPerPlace {
		return key, " (more errors from here that differ only in their numbers count as repeats of this one)"
	}
	return faultKey{place: place}, " (more errors from here count as repeats of this one)"
}

func (e *Engine) logRepeats(f *fault) {
	f.logged = f.count
	e.config.Log.Warn(f.message, "category", "script", "repeats", f.count)
}

// ForgetFaults logs the final count of each repeated fault, and lets each be logged afresh.
func (e *Engine) ForgetFaults() {
	for _, f := range e.faults.order {
		if f.count > f.logged {
			e.logRepeats(f)
		}
	}
	e.faults = faultLog{total: e.faults.total}
}

// RepeatedFaults returns, by its logged message, the count of each fault that has happened more than once since ForgetFaults.
func (e *Engine) RepeatedFaults() map[string]int {
	counts := map[string]int{}
	for _, f := range e.faults.order {
		if f.count > 1 {
			counts[f.message] = f.count
		}
	}
	return counts
}

// FaultCount returns how many callbacks have ended in an error, repeats included.
func (e *Engine) FaultCount() int { return e.faults.total }

// Seconds between two warnings about one topic.
const warningInterval = 5

// Warn logs a warning about game code, unless one on the same topic was logged a moment ago.
// Topics must come from a bounded set, such as the names of classes.
func (e *Engine) Warn(topic, message string) {
	if last, warned := e.faults.warned[topic]; warned && e.time-last < warningInterval {
		return
	}
	if e.faults.warned == nil {
		e.faults.warned = map[string]float64{}
	}
	e.faults.warned[topic] = e.time
	e.config.Log.Warn(termtext.Shorten(message, maxMessageLength), "category", "script")
}
