package gameplay

// MatchState is the stage that a match is in.
type MatchState string

// The match states.
const (
	EnteringMap      MatchState = "EnteringMap"
	WaitingToStart   MatchState = "WaitingToStart"
	InProgress       MatchState = "InProgress"
	WaitingPostMatch MatchState = "WaitingPostMatch"
	LeavingMap       MatchState = "LeavingMap"
	Aborted          MatchState = "Aborted"
)

// MatchStates returns the names of the match states, in the order of a match.
func MatchStates() []string {
	return []string{
		string(EnteringMap), string(WaitingToStart), string(InProgress),
		string(WaitingPostMatch), string(LeavingMap), string(Aborted),
	}
}

var matchHandlers = map[MatchState]string{
	WaitingToStart:   "HandleMatchIsWaitingToStart",
	InProgress:       "HandleMatchHasStarted",
	WaitingPostMatch: "HandleMatchHasEnded",
	LeavingMap:       "HandleLeavingMap",
	Aborted:          "HandleMatchAborted",
}

// MatchState returns the stage of the match.
func (m *GameMode) MatchState() MatchState {
	if m.game == nil || m.game.state == nil {
		return EnteringMap
	}
	return m.game.state.MatchState()
}

// SetMatchState moves the match to a stage, and runs that stage's handler.
func (m *GameMode) SetMatchState(state MatchState) {
	if m.game == nil || m.game.state == nil || state == m.MatchState() {
		return
	}
	gameState := m.game.state
	gameState.Store(stateMatchState, string(state))
	m.Call(matchHandlers[state])
	if gameState.MatchState() == state {
		gameState.announceMatchState()
	}
}

// StartMatch starts a match that is waiting to start.
func (m *GameMode) StartMatch() {
	if m.MatchState() == WaitingToStart {
		m.SetMatchState(InProgress)
	}
}

// EndMatch ends a match that is in progress.
func (m *GameMode) EndMatch() {
	if m.MatchState() == InProgress {
		m.SetMatchState(WaitingPostMatch)
	}
}

// AbortMatch stops a match that cannot go on.
func (m *GameMode) AbortMatch() { m.SetMatchState(Aborted) }

// advanceMatch runs in every frame. Neither question is asked while no experience is loaded.
func (m *GameMode) advanceMatch() {
	if m.game.load == 0 {
		return
	}
	switch m.MatchState() {
	case WaitingToStart:
		if ready, _ := m.Call("ReadyToStartMatch"); ready == true {
			m.StartMatch()
		}
	case InProgress:
		if ready, _ := m.Call("ReadyToEndMatch"); ready == true {
			m.EndMatch()
		}
	}
}
