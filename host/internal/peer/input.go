//go:build !js

package peer

import (
	"github.com/gamehost/gamehost/internal/tape"
)

// Input is something that the outside does to a server's game. It is a pointer to a struct. A recording stores
// the exported fields by name, so they hold plain data and Addresses, and are never renamed. Results go in
// fields that are tagged `cbor:"-"`.
type Input interface {
	// Kind is its name in recordings.
	Kind() string
	// Apply must expect any values in the fields, since a replay may run edited code or a damaged file.
	Apply(*Server)
}

// ownInputs has one of each kind that this package declares.
var ownInputs = []Input{
	&reload{}, &shutdown{}, &OutOfMemory{}, &join{}, &drop{}, &resume{}, &leave{}, &call{}, &hooks{},
	&TransferAnswer{}, &Approval{},
}

var (
	// betweenFrames is where the inputs of Apply come in.
	betweenFrames = tape.Spot{Place: "between"}
	// inGame is the spot while game code runs. No input comes in there.
	inGame = tape.Spot{Place: "game"}
)

// Apply gives the game an input, between two frames. It reports false if the server has stopped.
func (s *Server) Apply(in Input) bool {
	if s.stopped {
		return false
	}
	if s.tape.IsRecording() {
		s.settings.Recording.Write(betweenFrames, in.Kind(), in)
	}
	s.run(func() { in.Apply(s) })
	return true
}

// run runs game code, and puts on the tape whatever that asks of the outside.
func (s *Server) run(f func()) {
	if s.tape != nil {
		defer s.tape.Enter(s.tape.Enter(inGame))
	}
	s.Guard(f)
}

// fromNetwork calls the net driver at a place where it may give the game inputs, which it does through take.
// In a replay the driver has no clients, and the inputs come from the recording.
func (s *Server) fromNetwork(place string, driver func()) {
	if !s.tape.IsRunning() {
		driver()
		return
	}
	outer := s.tape.Enter(s.tape.Next(place))
	for _, entry := range s.tape.Due() {
		if in := s.decode(entry); in != nil {
			in.Apply(s)
		}
	}
	driver()
	s.tape.Enter(outer)
}

// take is Apply for the net driver, whose inputs come in the middle of a frame.
func (s *Server) take(in Input) {
	s.record(in)
	in.Apply(s)
}

func (s *Server) record(in Input) {
	if s.tape.IsRecording() && s.tape.IsRunning() {
		s.writeHooks()
		s.settings.Recording.Write(s.tape.Current(), in.Kind(), in)
	}
}
