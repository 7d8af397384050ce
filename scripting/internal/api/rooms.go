package api

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(205, "Rooms", "A host runs many [rooms](rooms.md), each with its own world and Lua state. All of this is for the server alone.",
		func(t *bind.Topic) {
			declareRoom(t)
			declareRooms(t)
			declareRoomMessages(t)
			declareRoomPlayers(t)
		})
}

func roomService(c bind.Call) (rooms.Service, error) {
	if err := c.CheckInPlay(); err != nil {
		return nil, err
	}
	if c.Rooms == nil {
		return nil, errors.New("only the server can use Room and Rooms; call them from a GameMode, or check HasAuthority first")
	}
	return c.Rooms, nil
}

var (
	roomKind    = bind.NewSingleton("Room", roomService)
	roomProblem = bind.String.Optional().Named("problem")
	roomDone    = bind.Results(bind.Bool.Optional().Named("ok"), roomProblem)
)

// valueOrProblem is the results of a call that can fail through no fault of the script's.
func valueOrProblem(value any, err error) []any {
	if err != nil {
		return []any{nil, err.Error()}
	}
	return []any{value}
}

func declareRoom(t *bind.Topic) {
	room := roomKind.In(t, "The room that this server runs. It lasts across travel. A module's top level cannot use it.")
	room.Field("Code", "What players and scripts name the room by, such as `K7M3QD`.", bind.Fn0(bind.String, rooms.Service.Code))
	room.Field("Address", "What `Rooms.Transfer` finds the room by from any host: its code, and `@` and the host's name if `rooms.host_name` is set.",
		bind.Fn0(bind.String, rooms.Service.Address))
	room.Method("SetLocked", "While a room is locked, a join by playlist goes to another room, and one by its code is refused. "+
		"A transfer to its code still comes in, and its players can resume.", bind.Do1(bind.Bool.Named("locked"), rooms.Service.SetLocked)).
		Example(`function Mode:HandleMatchHasStarted() Room:SetLocked(true) end`)
	room.Method("IsLocked", "Tells whether it is locked.", bind.Fn0(bind.Bool, rooms.Service.IsLocked))
	room.Method("SetInfo", "Replaces what `Rooms.List` and `GET /rooms` show of the room, to anyone. Returns true, or nil and the problem.",
		bind.Fn1(bind.Dict(roomData).Named("info"), roomDone, func(room rooms.Service, info map[string]any) []any {
			text, err := encodeRoomData("the room's info", info, rooms.MaxInfo)
			if err == nil {
				room.SetInfo(text)
			}
			return valueOrProblem(true, err)
		})).Example(`Room:SetInfo{ Map = "crypt", Depth = 3 }`)
}

var creationType = bind.Struct("RoomCreation",
	bind.Field("Playlist", bind.String, "One of `gamehost.toml`; by default the one that the host was started with.",
		func(c *rooms.Creation) *string { return &c.Playlist }),
	bind.Field("Experience", bind.String, "In place of the playlist's. Such a room is private.", func(c *rooms.Creation) *string { return &c.Experience }),
	bind.Field("Options", bind.Dict(roomData), "Laid over the playlist's, as the room's `World.Options`.",
		func(c *rooms.Creation) *map[string]any { return &c.Options }),
	bind.Field("MaxPlayers", bind.Convert(bind.Int, func(_ bind.Call, n int) (int, error) {
		if n < 1 {
			return 0, fmt.Errorf("expected 1 or more, got %d", n)
		}
		return n, nil
	}), "In place of the playlist's.", func(c *rooms.Creation) *int { return &c.MaxPlayers }),
	bind.Field("Private", bind.Bool, "True keeps it out of lists, and has only its code lead to it.", func(c *rooms.Creation) *bool { return &c.Private }))

// partyType has nil for a controller that is destroyed, since a player may leave at any time.
var partyType = bind.Convert(bind.List(playerControllerType.OrDestroyed()), func(_ bind.Call, controllers []*gameplay.PlayerController) (party []rooms.Player, err error) {
	seen := map[*gameplay.Player]bool{}
	for _, pc := range controllers {
		if pc == nil {
			party = append(party, nil)
			continue
		}
		player := pc.Player()
		if player == nil {
			return nil, fmt.Errorf("%s stands for no player of this server", pc.Name())
		}
		if seen[player] {
			return nil, fmt.Errorf("%s is in the list twice", player.Name())
		}
		seen[player] = true
		party = append(party, player)
	}
	return party, nil
})

func checkParty(party []rooms.Player) error {
	if len(party) == 0 || len(party) > rooms.MaxParty {
		return fmt.Errorf("a party has 1 to %d players, and this one has %d", rooms.MaxParty, len(party))
	}
	if slices.Contains(party, nil) {
		return errors.New("one of the players has left")
	}
	return nil
}

var transferTarget = bind.Convert(bind.String, func(_ bind.Call, target string) (string, error) {
	room, host, namesHost := strings.Cut(strings.TrimSpace(target), "@")
	if room == "" || namesHost && host == "" || len(target) > 200 {
		return "", fmt.Errorf("expected a room's code or a playlist's name, got %.60q", target)
	}
	return target, nil
})

func declareRooms(t *bind.Topic) {
	all := t.Namespace("Rooms", "The other rooms.")
	all.Function("List", "Returns this host's public rooms, or those of one playlist, oldest first. "+
		"Each is `{ Code, Playlist, Players, MaxPlayers, Locked, Info }`, and a `MaxPlayers` of 0 is no limit.",
		bind.TryFn1(bind.String.Optional().Named("playlist"), bind.List(bind.Data.As("table<string, any>")), listRooms))
	all.Function("Create", "Opens a room on this host, and returns its code at once; or nil and the problem. It closes if nobody has come within 30 seconds.",
		bind.TryFn1(creationType.Optional().Named("fields"), bind.Results(bind.String.Optional().Named("code"), roomProblem), createRoom)).
		Example(`local code, problem = Rooms.Create{ Playlist = "dungeon", Options = { Depth = 3 }, Private = true }`)
	all.Function("Transfer", "Inside a task: moves all of the players to another room, or none of them. `room` is a code, an address, or a playlist's name. "+
		"It returns true once their seats are held, and they leave when the task next waits or ends. Otherwise it returns nil and the problem, and they stay.",
		bind.Do3(partyType.Named("players"), transferTarget.Named("room"), roomData.Optional().Named("payload"), transfer)).
		Returns(bind.Bool.Optional().Named("ok"), roomProblem).
		Example(`local ok, problem = Rooms.Transfer({ pc1, pc2 }, code, { Entrance = "north" })`)
}

func listRooms(c bind.Call, playlist string) (list []any, err error) {
	service, err := roomService(c)
	if err != nil {
		return nil, err
	}
	for _, room := range service.List() {
		if playlist == "" || room.Playlist == playlist {
			list = append(list, map[string]any{
				"Code": room.Code, "Playlist": room.Playlist, "Players": room.Players, "MaxPlayers": room.MaxPlayers,
				"Locked": room.Locked, "Info": decodeRoomData(c, cmp.Or(room.Info, "{}")),
			})
		}
	}
	return list, nil
}

func createRoom(c bind.Call, creation rooms.Creation) ([]any, error) {
	service, err := roomService(c)
	if err != nil {
		return nil, err
	}
	if _, err := encodeRoomData("the table of options", creation.Options, rooms.MaxOptions); err != nil {
		return valueOrProblem(nil, err), nil
	}
	return valueOrProblem(service.Create(creation)), nil
}

func transfer(c bind.Call, party []rooms.Player, target string, payload any) {
	service, err := roomService(c)
	c.Check(err)
	awaitStore(c, "Rooms.Transfer", func(resume func(...any) bool) error {
		done := func(err error) { resume(valueOrProblem(true, err)...) }
		text, err := encodeRoomData("the payload", payload, rooms.MaxPayload)
		err = cmp.Or(err, checkParty(party))
		if err == nil {
			err = service.Transfer(party, target, text, done)
		}
		if err != nil {
			// The task waits for a frame all the same, so one that tries again in a loop does not hold up the room.
			c.Engine.NextFrame(func() { done(err) })
		}
		return nil
	})
}

func declareRoomPlayers(t *bind.Topic) {
	bind.Class[*gameplay.GameMode](t, gameplay.GameModeClass, "").Setting("RejoinById",
		"True lets a client that joins with the id of one of the room's players take over that player, as a resume does. "+
			"So a player who restarts the game has its place again.")

	pc := bind.Class[*gameplay.PlayerController](t, gameplay.PlayerControllerClass, "")
	field := func(name, luaType, doc string, get func(bind.Call, gameplay.Login) lua.LValue) {
		pc.Field(name, doc, bind.Fn1(bind.Context, bind.Lua.As(luaType).Optional(), func(pc *gameplay.PlayerController, c bind.Call) lua.LValue {
			if pc.Player() == nil {
				return lua.LNil
			}
			return get(c, pc.Player().Login())
		}))
	}
	textOrNil := func(text string) lua.LValue {
		if text == "" {
			return lua.LNil
		}
		return lua.LString(text)
	}
	field("Id", "string", "The player's id, as `PreLogin` is given it: the same in every room and on every visit. It is nil on a client, and for a player who has none, "+
		"such as one at the server.", func(_ bind.Call, login gameplay.Login) lua.LValue { return textOrNil(login.ID) })
	field("JoinOptions", "table<string, string>", "A copy of the options that the player's client joined with; nil on a client.",
		func(c bind.Call, login gameplay.Login) lua.LValue { return c.ToLua(login.Options) })
	field("TransferredFrom", "string", "The address of the room that sent the player here, or nil.",
		func(_ bind.Call, login gameplay.Login) lua.LValue { return textOrNil(login.Transfer.From) })
	field("TransferPayload", "any", "A copy of the payload that the player was sent here with, or nil.",
		func(c bind.Call, login gameplay.Login) lua.LValue { return decodeRoomData(c, login.Transfer.Payload) })
	field("FailedTransferTo", "string", "For a player who was transferred, could not get in, and has come back: the address of that room. Otherwise nil.",
		func(_ bind.Call, login gameplay.Login) lua.LValue { return textOrNil(login.Transfer.FailedTo) })
}
