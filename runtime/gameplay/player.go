package gameplay

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/runtime/engine"
)

// MaxNameLength bounds a player's name, in characters. A longer one is cut.
const MaxNameLength = 32

// MaxLocalPlayers bounds a split screen.
const MaxLocalPlayers = 8

// Login is what a player asks to join with.
type Login struct {
	Name    string
	Options map[string]string
	// ID is who the host has found the player to be.
	ID string
	// Connection is nil for a local player.
	Connection engine.Connection
	// Address stands in for the connection's, for a player who has not connected yet.
	Address string
	// Transfer says which room sent the player, if any.
	Transfer rooms.Transfer
	// IsApproved has Join leave out PreLogin, because Approve has run it already.
	IsApproved bool
}

// Player is someone in the game, on the server. It lasts across travel, and across a dropped connection.
type Player struct {
	game       *Game
	login      Login
	address    string
	number     int
	local      *engine.LocalPlayer
	controller *PlayerController
	// travelValues holds the PlayerState's values between two worlds.
	travelValues engine.Values
	save         playerSave
	// load is the last load of an experience that the player's client has finished.
	load int
	// startedLoad is the last load for which the player was offered a pawn.
	startedLoad int
	// announced is set from PostLogin to Logout; started, once this world has run HandleStartingNewPlayer.
	announced, started, left bool
	leftBecause              string
}

func (g *Game) newPlayer(login Login, local *engine.LocalPlayer) *Player {
	g.lastID++
	p := &Player{game: g, login: login, number: g.lastID, local: local, address: cmp.Or(login.Address, "local")}
	if login.Connection != nil {
		p.address = login.Connection.Address()
	}
	p.login.Name = cleanName(login.Name)
	if p.login.Name == "" {
		p.login.Name = "Player " + strconv.Itoa(p.number)
	}
	return p
}

func cleanName(name string) string {
	runes := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, name)))
	return string(runes[:min(len(runes), MaxNameLength)])
}

// Join runs PreLogin, Login and PostLogin for a remote player. It returns the player, or why it was refused.
func (g *Game) Join(login Login) (player *Player, refusal string) {
	if g.mode == nil {
		return nil, "The server has no match running"
	}
	if g.MaxPlayers > 0 && len(g.players) >= g.MaxPlayers {
		return nil, "The match is full"
	}
	p := g.newPlayer(login, nil)
	if !login.IsApproved {
		refusal = p.preLogin()
	}
	if refusal != "" {
		g.lastID--
		return nil, refusal
	}
	return g.admit(p)
}

// Approve runs PreLogin for a player whom another room wants to send. It returns why the player may not come, or "".
func (g *Game) Approve(login Login) (refusal string) {
	if g.mode == nil {
		return "The server has no match running"
	}
	return (&Player{game: g, login: login, address: login.Address}).preLogin()
}

func (p *Player) preLogin() (refusal string) {
	verdict, ok := p.callLoginHook("PreLogin")
	if !ok {
		return loginFailed
	}
	if verdict == false || verdict == "" {
		return "The server refused the login"
	}
	refusal, _ = verdict.(string)
	return refusal
}

// A script that fails must not let in someone whom it would have refused.
const loginFailed = "The server could not complete the login"

func (g *Game) admit(p *Player) (*Player, string) {
	g.players = append(slices.Clip(g.players), p)
	if refusal := p.logIn(false); refusal != "" {
		p.Leave()
		return nil, refusal
	}
	return p, ""
}

// AddLocalPlayer adds a player at this machine, for a split screen, and logs it in.
func (g *Game) AddLocalPlayer(login Login) (*PlayerController, error) {
	switch {
	case g.mode == nil || g.engine.NetMode() == engine.DedicatedServer:
		return nil, errors.New("only a standalone game or a listen server can add a local player")
	case len(g.engine.GameInstance().LocalPlayers()) == MaxLocalPlayers:
		return nil, errors.New("a machine may have " + strconv.Itoa(MaxLocalPlayers) + " local players")
	}
	p, refusal := g.admit(g.newPlayer(login, g.engine.GameInstance().AddLocalPlayer()))
	if p == nil {
		return nil, errors.New("the GameMode refused the local player: " + refusal)
	}
	return p.controller, nil
}

// callLoginHook runs PreLogin or Login. The player has no controller yet to stand for it, so the attempt
// gets a number of its own: a hook that is stopped for this attempt still runs for the next.
func (p *Player) callLoginHook(name string) (verdict any, ok bool) {
	g := p.game
	g.loginAttempts++
	defer g.engine.SetActingPlayer(g.engine.ActingPlayer())
	g.engine.SetActingPlayer(-g.loginAttempts)
	return g.mode.Call(name, p.loginArgs()...)
}

func (p *Player) loginArgs() []any {
	options := map[string]any{}
	for key, value := range maps.All(p.login.Options) {
		options[key] = value
	}
	options["Name"] = p.login.Name
	args := []any{options, p.address, p.login.ID}
	if from := p.login.Transfer.From; from != "" {
		args = append(args, from)
	}
	return args
}

// logIn runs Login and PostLogin in the current world. With keepOnError, a Login that fails
// does not refuse the player, and the built-in one makes the controller if there is none.
func (p *Player) logIn(keepOnError bool) (refusal string) {
	if p.left || p.controller != nil {
		return p.leftBecause
	}
	mode := p.game.mode
	outer := mode.joining
	mode.joining = p
	verdict, ok := p.callLoginHook("Login")
	mode.joining = outer
	if text, refused := verdict.(string); refused && text != "" {
		return text
	}
	if ok && p.controller == nil && !p.left {
		p.game.engine.Report(&mode.Object, "Login", errors.New(mode.Class().Name()+
			":Login made no controller; call the parent's Login, or return a string to refuse the player"))
	}
	if keepOnError && !p.left {
		ok = p.controller != nil || p.makeController()
	}
	if !ok || p.controller == nil {
		return loginFailed
	}
	p.announced = true
	mode.Call("PostLogin", p.controller.Self())
	if p.left {
		return p.leftBecause
	}
	p.loadSave()
	mode.startIfReady(p)
	return p.leftBecause
}

// makeController runs the built-in Login, and reports whether that worked.
func (p *Player) makeController() bool {
	mode := p.game.mode
	outer := mode.joining
	mode.joining = p
	_, err := mode.login()
	mode.joining = outer
	return err == nil
}

// pack keeps what travels, and lets go of the world's actors.
func (p *Player) pack() {
	if p.controller != nil {
		if state := p.controller.PlayerState(); state != nil {
			p.travelValues = state.travellingValues()
			for name, value := range state.valuesBeforeUnload {
				if _, found := p.travelValues[name]; !found {
					p.travelValues[name] = value
				}
			}
		}
	}
	p.controller, p.started, p.save.isSettled = nil, false, false
}

func (p *Player) isReady() bool {
	return p.game.load != 0 && p.save.isSettled && (p.local != nil || p.load == p.game.load)
}

// Name returns the name that the player joined under: never empty, and at most MaxNameLength characters.
func (p *Player) Name() string { return p.login.Name }

// Login returns what the player joined with, and its latest address. The caller must not change the options.
func (p *Player) Login() Login {
	login := p.login
	login.Address = p.address
	return login
}

// HasLeft reports whether the player has been logged out.
func (p *Player) HasLeft() bool { return p.left }

// Viewer returns the player's controller in the current world, or nil.
func (p *Player) Viewer() engine.Viewer {
	if p.controller == nil {
		return nil
	}
	return p.controller.Self().(engine.Viewer)
}

// SetConnection takes nil when the player drops, and the new connection when it resumes.
func (p *Player) SetConnection(connection engine.Connection) {
	if p.left {
		if connection != nil {
			connection.Close(p.leftBecause)
		}
		return
	}
	p.login.Connection = connection
	pc := p.controller
	if pc == nil {
		return
	}
	pc.releaseInput()
	if state := pc.PlayerState(); state != nil {
		state.Store(stateIsConnected, connection != nil)
	}
	if connection == nil {
		p.game.mode.Call("OnPlayerDropped", pc.Self())
	} else {
		p.address, p.load = connection.Address(), 0
		p.game.mode.Call("OnPlayerResumed", pc.Self())
	}
}

// Kick removes the player now, and tells its client why.
func (p *Player) Kick(reason string) {
	if p.left {
		return
	}
	p.leftBecause = reason
	if p.login.Connection != nil {
		p.login.Connection.Close(reason)
	}
	p.Leave()
}

// Leave runs Logout, once, and destroys the player's pawn, controller and state.
func (p *Player) Leave() {
	if p.left {
		return
	}
	p.logOut()
	g := p.game
	g.players = slices.DeleteFunc(slices.Clone(g.players), func(other *Player) bool { return other == p })
	if pc := p.controller; pc != nil {
		pc.destroyWithPawn()
		p.controller = nil
	}
	p.save.release()
	if p.local != nil {
		g.engine.GameInstance().RemoveLocalPlayer(p.local)
	}
}

func (p *Player) logOut() {
	p.left = true
	if p.leftBecause == "" {
		p.leftBecause = "You have left the match"
	}
	if p.announced && p.controller != nil {
		p.announced = false
		if p.save.game != nil {
			p.save.game.AcceptLastChanges()
		}
		p.game.mode.Call("Logout", p.controller.Self())
	}
}
