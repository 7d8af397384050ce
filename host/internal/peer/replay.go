//go:build !js

package peer

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting"
)

// Replay is what a server needs to run a recording again.
type Replay struct {
	// Config gives the native classes, the log and the printing. The rest of it is taken from the header.
	Config Config
	Header recording.Header
	// Inputs has one of each kind of input that is declared outside this package.
	Inputs []Input
	// Whole goes through every entry of the recording.
	Whole iter.Seq[tape.Entry]
}

type replayState struct {
	inputs map[string]reflect.Type
	// These are of the frame being played.
	code     []*gamefiles.Files
	departed []string
}

// StartReplay makes a server of a recording's frame 0. It has no clients and no store.
func StartReplay(replay Replay, first recording.Frame) (*Server, error) {
	header := replay.Header
	zone, err := header.Zone.Location()
	if err != nil {
		return nil, fmt.Errorf("the recording's time zone cannot be read: %w", err)
	}
	if _, known := netModes[config.Mode(header.Mode)]; !known || len(first.Code) == 0 {
		return nil, errors.New("the recording's first frame is damaged")
	}
	settings := ServerConfig{
		Config: replay.Config, Mode: config.Mode(header.Mode), Experience: header.Experience, Options: header.Options, MaxPlayers: header.MaxPlayers,
		Saves: save.NewQueue(save.QueueConfig{Deterministic: true, LoadTimeout: time.Duration(header.SaveTimeout * float64(time.Second))}),
	}
	settings.Room, _ = header.Options["RoomCode"].(string)
	settings.Code, settings.HostName = header.Code, header.HostName
	settings.Limits, settings.Seed = header.Limits, header.Seed
	settings.Production, settings.Simulated = header.Production, header.Simulated
	if header.Epoch != nil {
		settings.Epoch = time.Unix(0, *header.Epoch).UTC()
	}
	settings.Program = scripting.Compile(first.Code[0], settings.Limits)

	s := &Server{settings: settings, replay: replayState{inputs: map[string]reflect.Type{}}}
	for _, in := range slices.Concat(ownInputs, replay.Inputs) {
		s.replay.inputs[in.Kind()] = reflect.TypeOf(in).Elem()
	}
	s.tape = tape.Playing(replay.Whole)
	s.tape.StartFrame(first.Entries)
	return s.start(zone)
}

// Play runs the next frame of a replay. The error says what is wrong with the frame.
func (s *Server) Play(frame recording.Frame) error {
	s.replay.code, s.replay.departed = frame.Code, nil
	s.tape.StartFrame(frame.Entries)
	for _, entry := range frame.Entries {
		if entry.Spot != betweenFrames {
			continue
		}
		if in := s.decode(entry); in != nil {
			s.Apply(in)
		}
	}
	if frame.Step.Seconds > 0 {
		s.step(frame.Step)
	}
	s.tape.StartFrame(nil)
	return s.tape.Err()
}

// decode returns nil for an entry that cannot be read, and the tape then has the reason.
func (s *Server) decode(entry tape.Entry) Input {
	kind, known := s.replay.inputs[entry.Kind]
	if !known {
		s.tape.Fail(fmt.Errorf("it has an input of the unknown kind %.40q; was it made by a newer gamehost?", entry.Kind))
		return nil
	}
	in := reflect.New(kind).Interface().(Input)
	if !s.tape.Decode(entry, in) {
		return nil
	}
	return in
}
