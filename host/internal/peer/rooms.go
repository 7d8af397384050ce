//go:build !js

package peer

import (
	"errors"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/internal/tape"
)

// Directory is the host's list of rooms, as one of them uses it. No method waits.
type Directory interface {
	SetLocked(locked bool)
	SetInfo(info string)
	List() []rooms.Listing
	Create(rooms.Creation) (code string, err error)
	// HoldSeats starts a transfer, and returns its number. Unless it fails at once, the server is later given a TransferAnswer.
	HoldSeats(TransferRequest) (number int, err error)
	// Commit follows an answer with no problem. It returns each player's redirect, and from then on their tokens lead there.
	Commit(number int) (redirects []string, err error)
	// Cancel gives the seats back.
	Cancel(number int)
}

// noDirectory is for a server that runs alone: a replay, or a run of a number of frames.
type noDirectory struct{}

var errNoOtherRooms = errors.New("this run has no other rooms, since it is a replay or has --ticks")

func (noDirectory) SetLocked(bool)                         {}
func (noDirectory) SetInfo(string)                         {}
func (noDirectory) List() []rooms.Listing                  { return nil }
func (noDirectory) Create(rooms.Creation) (string, error)  { return "", errNoOtherRooms }
func (noDirectory) HoldSeats(TransferRequest) (int, error) { return 0, errNoOtherRooms }
func (noDirectory) Commit(int) ([]string, error)           { return nil, errNoOtherRooms }
func (noDirectory) Cancel(int)                             {}

// loneCode is the code of a server that has no directory.
const loneCode = "LOCAL"

// roomService is what scripts call. It puts each answer of the directory on the tape.
type roomService struct {
	s      *Server
	locked bool
	// transfers has those that wait for their answers, by number.
	transfers map[int]*transfer
}

func (r *roomService) Code() string   { return r.s.settings.Code }
func (r *roomService) IsLocked() bool { return r.locked }

func (r *roomService) Address() string { return rooms.Address(r.Code(), r.s.settings.HostName) }

func (r *roomService) SetLocked(locked bool) {
	r.locked = locked
	r.s.settings.Directory.SetLocked(locked)
}

func (r *roomService) SetInfo(info string) { r.s.settings.Directory.SetInfo(info) }

func (r *roomService) List() []rooms.Listing {
	return tape.Ask(r.s.tape, "rooms", r.s.settings.Directory.List)
}

func (r *roomService) Create(creation rooms.Creation) (string, error) {
	return askOrFail(r.s.tape, "new room", func() (string, error) { return r.s.settings.Directory.Create(creation) })
}

// askOrFail is tape.Ask for a question that may fail.
func askOrFail[T any](t *tape.Tape, place string, ask func() (T, error)) (T, error) {
	type outcome struct {
		Value   T
		Problem string
	}
	answer := tape.Ask(t, place, func() outcome {
		value, err := ask()
		if err != nil {
			return outcome{Problem: err.Error()}
		}
		return outcome{Value: value}
	})
	if answer.Problem != "" {
		return answer.Value, errors.New(answer.Problem)
	}
	return answer.Value, nil
}
