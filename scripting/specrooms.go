//go:build !js

package scripting

import (
	"errors"

	"github.com/gamehost/gamehost/scripting/internal/bind"
)

// RigPlaylist is one of the Playlists of Test.Start.
type RigPlaylist struct {
	Experience string
	Options    map[string]any
	MaxPlayers int
}

var playlistType = bind.Struct("TestPlaylist",
	bind.Field("Experience", bind.String, "By default the playlist's name.", func(p *RigPlaylist) *string { return &p.Experience }),
	bind.Field("Options", bind.Dict(bind.Data), "Laid over the config's.", func(p *RigPlaylist) *map[string]any { return &p.Options }),
	bind.Field("MaxPlayers", bind.Int, "In place of the config's.", func(p *RigPlaylist) *int { return &p.MaxPlayers }))

// rigRoom is a RigGame that is one of several rooms. RigGame is released, and so cannot gain a method.
type rigRoom interface {
	Code() string
	// Rooms returns those that are open, oldest first. Room finds one that has closed too, and returns nil for an unknown code.
	Rooms() []RigGame
	Room(code string) RigGame
}

// rigTraveller is a RigClient that knows its room.
type rigTraveller interface{ Room() RigGame }

var errOneRoom = errors.New("this host's specs have a single room")

func declareRooms(game *bind.Value[RigGame], client *bind.Value[RigClient]) {
	game.Method("GetCode", "Returns its room's code.", bind.TryFn0(bind.String, func(g RigGame) (string, error) {
		if room, ok := g.(rigRoom); ok {
			return room.Code(), nil
		}
		return "", errOneRoom
	}))
	game.Method("GetRooms", "Returns every open room, private ones too, oldest first. Each is a game, as this one is.",
		bind.TryFn0(bind.List(gameKind.Type), func(g RigGame) ([]RigGame, error) {
			if room, ok := g.(rigRoom); ok {
				return room.Rooms(), nil
			}
			return nil, errOneRoom
		}))
	game.Method("GetRoom", "Returns the room that has a code, even if it has closed; or nil.",
		bind.TryFn1(bind.String.Named("code"), gameKind.Optional(), func(g RigGame, code string) (RigGame, error) {
			if room, ok := g.(rigRoom); ok {
				return room.Room(code), nil
			}
			return nil, errOneRoom
		}))
	client.Method("GetRoom", "Returns the room that admitted it last, or nil.", bind.TryFn0(gameKind.Optional(), func(c RigClient) (RigGame, error) {
		if traveller, ok := c.(rigTraveller); ok {
			return traveller.Room(), nil
		}
		return nil, errOneRoom
	}))
}
