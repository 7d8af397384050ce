package api

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

type randomStream struct {
	// seed is as the script gave it, or empty.
	seed   string
	source rand.PCG
}

var randomStreamKind = bind.NewKind[*randomStream]("RandomStream")

// StartingValue makes a reload keep a file-level stream whose seed was not edited.
func (s *randomStream) StartingValue() any { return s.Key() }

// Key lets a reload tell that an action which uses the stream is unchanged.
func (s *randomStream) Key() string { return "RandomStream " + s.seed }

var seedType = bind.NewType("number|string", func(_ bind.Call, value lua.LValue) (string, error) {
	switch seed := value.(type) {
	case lua.LNumber:
		return "number " + lua51.FormatNumber(float64(seed)), nil
	case lua.LString:
		return "text " + string(seed), nil
	}
	return "", bind.Expected("a number or a string", value)
}, nil)

func newRandomStream(c bind.Call, seed string) *randomStream {
	const bytesPerInstruction = 8
	lua51.Charge(c.L, len(seed)/bytesPerInstruction)
	// Hashing makes neighbouring seeds, such as 1 and 2, give unrelated numbers.
	hash := sha256.Sum256([]byte(seed))
	s := &randomStream{}
	if seed == "" {
		s.source.Seed(c.VM.Random(), c.VM.Random())
	} else {
		s.seed = string(hash[:])
		s.source.Seed(binary.LittleEndian.Uint64(hash[:8]), binary.LittleEndian.Uint64(hash[8:]))
	}
	return s
}

func (s *randomStream) share() float64 { return rand.New(&s.source).Float64() }

func (s *randomStream) below(n int) int { return int(rand.New(&s.source).Int64N(int64(n))) }

func declareRandomStream(t *bind.Topic) {
	t.Function("RandomStream", "Makes a stream of random numbers of its own. One seed gives the same numbers on every machine. "+
		"Without a seed it takes one from `math.random`.",
		bind.Fn1(seedType.Optional().Named("seed"), randomStreamKind.Type, newRandomStream)).
		Example("local layout = RandomStream(\"crypt \" .. depth)\nlocal rooms = layout:Int(4, 7)")
	stream := randomStreamKind.In(t, "Drawing from it changes no other stream, nor `math.random`. It goes on from where it was after a reload, "+
		"unless it is made at a file's top level and you edit its seed.")
	stream.Method("Int", "Returns a whole number from `min` to `max`, both included.",
		bind.TryFn2(bind.Int.Named("min"), bind.Int.Named("max"), bind.Int, func(s *randomStream, low, high int) (int, error) {
			if err := checkInterval(float64(low), float64(high)); err != nil {
				return 0, err
			}
			return low + s.below(high-low+1), nil
		}))
	stream.Method("Float", "Returns a number from `min` up to `max`, which are 0 and 1 if left out.",
		bind.TryFn2(bind.Number.Or(0).Named("min"), bind.Number.Or(1).Named("max"), bind.Number, func(s *randomStream, low, high float64) (float64, error) {
			if err := checkInterval(low, high); err != nil {
				return 0, err
			}
			return lerp(bind.Call{}, low, high, s.share()), nil
		}))
	stream.Method("Chance", "Returns true for that share of its calls, from 0 to 1.",
		bind.Fn1(bind.Number.Named("share"), bind.Bool, func(s *randomStream, share float64) bool { return s.share() < share }))
	stream.Method("Pick", "Returns an element of a list, or nil if it is empty.",
		bind.Fn2(bind.Context, listType.Named("list"), bind.Lua, func(s *randomStream, c bind.Call, list lua51.Collection) lua.LValue {
			if list.Len(c.L) == 0 {
				return lua.LNil
			}
			return list.Get(c.L, lua.LNumber(1+s.below(list.Len(c.L))))
		}))
	stream.Method("Shuffled", "Returns a new list with the same elements in a random order.",
		bind.Fn2(bind.Context, listType.Named("list"), bind.List(bind.Lua), func(s *randomStream, c bind.Call, list lua51.Collection) []lua.LValue {
			const bytesPerElement = 16
			elements := make([]lua.LValue, list.Len(c.L))
			c.VM.Allocate(bytesPerElement * len(elements))
			for i := range elements {
				elements[i] = list.Get(c.L, lua.LNumber(i+1))
			}
			rand.New(&s.source).Shuffle(len(elements), func(i, j int) { elements[i], elements[j] = elements[j], elements[i] })
			return elements
		}))
}
