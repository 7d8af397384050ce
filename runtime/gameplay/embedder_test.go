package gameplay_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// referee is a GameMode written in Go.
type referee struct {
	gameplay.GameMode
	calls []string
}

func noteCall(name string) engine.Method {
	return engine.Notify(func(r *referee) { r.calls = append(r.calls, name) })
}

var refereeClass = engine.MustClass(engine.ClassSpec{
	Name: "Referee", Parent: gameplay.GameModeClass,
	New: func() engine.Instance { return new(referee) },
	Methods: map[string]engine.Method{
		"PostLogin": noteCall("PostLogin"), "Logout": noteCall("Logout"),
		"HandleMatchHasStarted": noteCall("Started"), "HandleMatchHasEnded": noteCall("Ended"),
		"PreLogin": engine.Func(func(_ *referee, args []any) (any, error) {
			switch args[2] {
			case "banned":
				return "Not you", nil
			case "unlucky":
				return nil, errors.New("the list of bans is away")
			}
			return nil, nil
		}),
	},
})

var heroClass = engine.MustClass(engine.ClassSpec{Name: "Hero", Parent: gameplay.PawnClass})

// builtInAssets stands in for a game's files, and has only the framework's classes.
type builtInAssets struct{}

func (builtInAssets) Class(id string) (*engine.Class, error) {
	for _, class := range gameplay.Classes() {
		if class.ID() == id {
			return class, nil
		}
	}
	return nil, errors.New("there is no class " + id)
}

func (builtInAssets) PawnData(module string) (*gameplay.PawnData, error) {
	return nil, errors.New("there is no module " + module)
}

func openWorld(t *testing.T, game *gameplay.Game) *referee {
	t.Helper()
	err := game.Open(gameplay.Level{
		Mode: refereeClass, Options: map[string]any{"ScoreLimit": uint8(5)},
		Leave: func() {}, Enter: func(*engine.World) {}, Equip: func(*gameplay.GameState) {}, Populate: func() {},
	})
	if err != nil {
		t.Fatal(err)
	}
	game.ExperienceLoaded(1, &gameplay.PawnData{PawnClass: heroClass})
	game.StartPlayers()
	game.Engine().Step(0.1)
	mode, _ := engine.As[*referee](game.Mode())
	return mode
}

func startGame(t *testing.T, netMode engine.NetMode) (*gameplay.Game, *referee) {
	e := engine.New(engine.Config{NetMode: netMode})
	t.Cleanup(e.Shutdown)
	game := gameplay.NewGame(e, builtInAssets{})
	return game, openWorld(t, game)
}

func TestAWorldLeadsToItsGamePlayersAndPawns(t *testing.T) {
	game, _ := startGame(t, engine.Standalone)
	if gameplay.GameOf(game.Engine().World()) != game || game.State() == nil || len(game.PlayerControllers()) != 1 {
		t.Fatalf("the game has the state %v and the players %v", game.State(), game.PlayerControllers())
	}
	pc := game.PlayerControllers()[0]
	if pawn := pc.Pawn(); pawn == nil || !pawn.IsA(heroClass) || pawn.PlayerState() != pc.PlayerState() || !pawn.IsLocallyControlled() {
		t.Errorf("the player has the pawn %v", pawn)
	}
	if limit := game.Options().Collection().At(0); limit.Int() != 5 {
		t.Errorf("the option is %v", limit)
	}
}

func TestANativeGameModeFollowsAMatch(t *testing.T) {
	game, mode := startGame(t, engine.Standalone)
	if state := mode.MatchState(); state != gameplay.InProgress {
		t.Fatalf("the match is %v", state)
	}
	mode.EndMatch()
	game.LogOutAll()
	if want := []string{"PostLogin", "Started", "Ended", "Logout"}; !slices.Equal(mode.calls, want) {
		t.Errorf("got %q, want %q", mode.calls, want)
	}
}

func TestAJoinIsRefusedWithAReason(t *testing.T) {
	game, _ := startGame(t, engine.DedicatedServer)
	game.MaxPlayers = 1
	for _, join := range []struct{ id, refusal string }{
		{"banned", "Not you"}, {"unlucky", "The server could not complete the login"}, {"ann", ""}, {"bo", "The match is full"},
	} {
		if player, refusal := game.Join(gameplay.Login{ID: join.id}); refusal != join.refusal || (player == nil) != (refusal != "") {
			t.Errorf("%s got %v and %q, want %q", join.id, player, refusal, join.refusal)
		}
	}
}

func TestABotComesWithAPawnAndGoesWithIt(t *testing.T) {
	game, mode := startGame(t, engine.Standalone)
	bot, err := mode.AddBot("Robo", gameplay.AIControllerClass)
	if err != nil {
		t.Fatal(err)
	}
	game.Engine().Step(0.1)
	pawn := bot.Pawn()
	if pawn == nil || bot.PlayerState().Get("PlayerName").Text() != "Robo" {
		t.Fatalf("the bot has the pawn %v", pawn)
	}
	if err := mode.RemoveBot(bot); err != nil || pawn.IsValid() || bot.IsValid() {
		t.Errorf("got %v; the pawn is valid: %v", err, pawn.IsValid())
	}
}

func TestPossessingAnotherPawnLetsTheFirstGo(t *testing.T) {
	game, _ := startGame(t, engine.Standalone)
	pc := game.PlayerControllers()[0]
	first := pc.Pawn()
	actor, err := game.Engine().World().Spawn(engine.ActorSpec{Class: heroClass})
	if err != nil {
		t.Fatal(err)
	}
	second, _ := engine.As[*gameplay.Pawn](actor)
	if err := pc.Possess(second); err != nil || pc.Pawn() != second || first.Controller() != nil || second.Controller() != &pc.Controller {
		t.Errorf("got %v, and the pawn %v", err, pc.Pawn())
	}
}

func TestPlayersStayWhenAnotherWorldOpens(t *testing.T) {
	game, first := startGame(t, engine.Standalone)
	second := openWorld(t, game)
	if players := game.PlayerControllers(); first.IsValid() || !slices.Contains(second.calls, "PostLogin") || len(players) != 1 || players[0].Pawn() == nil {
		t.Errorf("the new GameMode had %q, and the players are %v", second.calls, players)
	}
}
