package engine

import (
	"errors"
	"fmt"
	"regexp"
)

// Traced is an error that knows the calls that led to it.
type Traced interface {
	error
	StackTrace() string
}

// ErrDisabled is the error of a Method that refuses to run after a fault that has been reported. Report ignores it.
var ErrDisabled = errors.New("this callback ran past a limit, and is not called again until the next reload")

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

// Past this many distinct faults, new ones are only counted: a message that holds a frame number never repeats.
const maxDistinctFaults = 1000

// One mistake in a class is one fault, though each instance puts its own name in the message.
var instanceNumber = regexp.MustCompile(`_\d+\b`)

type faultLog struct {
	repeats map[string]*fault
	order   []*fault
	total   int
	warned  map[string]float64
}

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
	message := err.Error()
	key := instanceNumber.ReplaceAllLiteralString(message, "_")
	f := log.repeats[key]
	if f == nil && len(log.order) >= maxDistinctFaults {
		message = fmt.Sprintf("more than %d different script errors; the rest are only counted", maxDistinctFaults)
		key, f = message, log.repeats[message]
	}
	if f != nil {
		if f.count++; f.count == f.logged*10 {
			e.logRepeats(f)
		}
		return
	}
	if log.repeats == nil {
		log.repeats = map[string]*fault{}
	}
	f = &fault{message: message, count: 1, logged: 1}
	log.repeats[key], log.order = f, append(log.order, f)

	attributes := []any{"category", "script"}
	if o != nil {
		attributes = append(attributes, "object", o.Name())
	}
	attributes = append(attributes, "in", callback)
	if traced, ok := errors.AsType[Traced](err); ok && traced.StackTrace() != "" {
		attributes = append(attributes, "traceback", traced.StackTrace())
	}
	e.config.Log.Error(message, attributes...)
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
	e.config.Log.Warn(message, "category", "script")
}
