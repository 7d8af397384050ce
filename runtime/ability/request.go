package ability

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/schema"
)

// request is something that a client has done to its abilities, and that the server is to do too.
type request struct {
	// key numbers a client's requests.
	key  int
	kind string
	// command is the number of the move that it comes before, or 0 if the actor has no moves.
	command   int
	classID   string
	arguments packedArguments

	// action is the client's, and nil if the actor has no moves.
	action *prediction.Action
	// repeats counts the unreliable copies that the client has sent.
	repeats int
	// isDue is set on the server once its turn among the moves has come. dueAt is the player's time then.
	isDue bool
	dueAt float64
}

// The kinds of request. Recordings hold their names.
const (
	// startRequest says that the client predicts from now on, so its input actions no longer start predicted abilities.
	startRequest = "Start"
	// pressRequest is an activation by input, and callRequest one by TryActivate.
	pressRequest = "Press"
	callRequest  = "Call"
	// holdRequest is a press that started nothing.
	holdRequest    = "Hold"
	releaseRequest = "Release"
	// syncRequest only asks to be acknowledged.
	syncRequest = "Sync"
	// askRequest is a TryActivate with arguments that the client does not predict. It has no key.
	askRequest = "Ask"
)

var (
	keyType       = &schema.Type{Kind: schema.KindInt, Range: &schema.Range{Max: 1 << 40}}
	requestParams = slices.Concat([]*schema.Type{
		keyType,
		{Kind: schema.KindEnum, Values: []string{startRequest, pressRequest, callRequest, holdRequest, releaseRequest, syncRequest, askRequest}},
		keyType,
		{Kind: schema.KindString, MaxLength: maxClassID},
	}, packedTypes)
)

func (r *request) encode() []schema.Value {
	return append([]schema.Value{schema.Int(r.key), schema.String(r.kind), schema.Int(r.command), schema.String(r.classID)}, r.arguments.lists()...)
}

func decodeRequest(args []schema.Value) *request {
	return &request{
		key: args[0].Int(), kind: args[1].Text(), command: args[2].Int(), classID: args[3].Text(),
		arguments: packedArguments{itemsOf(args[4]), itemsOf(args[5]), itemsOf(args[6])},
	}
}

func itemsOf(list schema.Value) []schema.Value {
	items := make([]schema.Value, list.Collection().Len())
	for i := range items {
		items[i] = list.Collection().At(i)
	}
	return items
}

// stamp is a moment that a client and the server can both name: age seconds of the player's clock after a request.
//
// A client fires with request 7, and its ability pays mana after Wait(0.5). That change has the stamp {7, 0.5}.
// A snapshot of {7, 0.2} lacks it, so the client makes it again on top. One of {7, 0.5} or {8, 0} has it.
type stamp struct {
	key int
	age float64
}

func (s stamp) covers(other stamp) bool {
	return s.key > other.key || s.key == other.key && s.age >= other.age-tolerance
}
