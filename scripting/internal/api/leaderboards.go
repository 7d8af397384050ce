package api

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(205, "Leaderboards", "A [leaderboard](leaderboards.md) ranks ids by score, in the save store that all rooms and hosts share. Its methods are for the server.",
		declareLeaderboards)
}

// leaderboard is only a name and options, so a module may make one at its top level.
type leaderboard struct {
	name   string
	keep   storage.Keep
	order  string
	period storage.Period
	ago    int
}

const (
	lowestFirst = "LowestFirst"
	maxTop      = 1000
	maxAround   = 100
)

var (
	leaderboardKind = bind.NewKind[leaderboard]("LeaderboardHandle").InWorld()

	leaderboardOptions = bind.Struct("LeaderboardOptions",
		bind.Field("Keep", bind.Enum[storage.Keep]("Best", "Latest", "Sum"), "Which of an id's scores counts; `Best` if left out.",
			func(b *leaderboard) *storage.Keep { return &b.keep }),
		bind.Field("Order", bind.Choice("HighestFirst", lowestFirst), "`LowestFirst` is for lap times. A board that has entries keeps its order.",
			func(b *leaderboard) *string { return &b.order }),
		bind.Field("Period", bind.Enum[storage.Period]("AllTime", "Daily", "Weekly", "Monthly"), "How often it starts empty, at midnight UTC. A week starts on Monday.",
			func(b *leaderboard) *storage.Period { return &b.period }),
		bind.Field("Ago", wholeNumberFrom(0, 10_000), "1 is the period before the current one.", func(b *leaderboard) *int { return &b.ago }))

	// entryType only documents the tables that package save makes.
	entryType = bind.Struct("LeaderboardEntry",
		bind.Required("Id", bind.String, "Whose it is.", func(e *storage.Entry) *string { return &e.ID }),
		bind.Required("Score", bind.Number, "The score that counts.", func(e *storage.Entry) *float64 { return &e.Score }),
		bind.Required("Rank", bind.Int, "From 1. Of equal scores, the earlier ranks first.", func(e *storage.Entry) *int { return &e.Rank }),
		bind.Required("Data", bind.NewType[[]byte]("table", nil, nil), "What `Submit` was given, or an empty table.", func(e *storage.Entry) *[]byte { return &e.Data }))

	scoreData = bind.NewType("table", func(c bind.Call, value lua.LValue) (schema.Value, error) {
		if _, isTable := c.AsTable(value); !isTable {
			return schema.Value{}, bind.Expected(`a table, as in { Name = "Ann" }`, value)
		}
		data, err := c.ToData(value)
		return engine.ValueOf(data), err
	}, nil)
)

func wholeNumberFrom(least, most int) bind.Type[int] {
	return bind.Convert(bind.Int, func(_ bind.Call, n int) (int, error) {
		if n < least || n > most {
			return 0, fmt.Errorf("expected a whole number from %d to %d, got %d", least, most, n)
		}
		return n, nil
	})
}

func declareLeaderboards(t *bind.Topic) {
	t.Function("Leaderboard", "Returns the board of that name. It needs no other setting up.",
		bind.TryFn2(bind.String.Named("name"), leaderboardOptions.Optional().Named("options"), leaderboardKind.Type, newLeaderboard)).
		Example(`local board = Leaderboard("waves", { Period = "Weekly" })`)

	id := bind.String.Named("id")
	entry, entries := entryType.Optional().Named("entry"), bind.List(entryType).Optional().Named("entries")
	board := leaderboardKind.In(t, "What `Leaderboard` returns. A call that fails returns nil and the problem.")
	board.Method("Submit", "Gives an id a score. Inside a task it waits, and returns the id's entry. Elsewhere it returns nothing. "+
		"While the store is away the score is kept, and stored later.",
		bind.Do4(bind.Context, id, bind.Number.Named("score"), scoreData.Optional().Named("data"),
			func(b leaderboard, c bind.Call, id string, score float64, data schema.Value) {
				b.submit(c, "Submit", storage.Submission{ID: id, Score: score, Keep: b.keep}, data, firstEntry)
			})).Returns(entry, saveProblem).
		Example(`Leaderboard("waves"):Submit(id, 12, { Name = "Ann" })`)
	board.Method("Remove", "Takes an id off the board. Inside a task it waits, and returns true.",
		bind.Do2(bind.Context, id, func(b leaderboard, c bind.Call, id string) {
			b.submit(c, "Remove", storage.Submission{ID: id, Keep: storage.KeepNothing}, schema.Value{}, func(save.Standings) any { return true })
		})).Returns(bind.Bool.Optional().Named("ok"), saveProblem)
	board.Method("Top", "Inside a task: returns up to `count` entries, from the rank `first` on, or from the top.",
		bind.Do3(bind.Context, wholeNumberFrom(1, maxTop).Named("count"), wholeNumberFrom(1, 1<<31-1).Or(1).Named("first"),
			func(b leaderboard, c bind.Call, count, first int) {
				b.read(c, "Top", storage.Query{First: first, Count: count}, allEntries)
			})).Returns(entries, saveProblem).
		Example(`for _, entry in ipairs(board:Top(10) or {}) do print(entry.Rank, entry.Data.Name, entry.Score) end`)
	board.Method("Get", "Inside a task: returns an id's entry, or nil and no problem if it has none.",
		bind.Do2(bind.Context, id, func(b leaderboard, c bind.Call, id string) { b.read(c, "Get", storage.Query{ID: id}, firstEntry) })).
		Returns(entry, saveProblem)
	board.Method("Around", "Inside a task: returns an id's entry with up to `count` on each side of it. The list is empty if the id has none.",
		bind.Do3(bind.Context, id, wholeNumberFrom(0, maxAround).Named("count"), func(b leaderboard, c bind.Call, id string, count int) {
			b.read(c, "Around", storage.Query{ID: id, Count: count}, allEntries)
		})).Returns(entries, saveProblem)
	board.Method("Count", "Inside a task: returns how many entries it has.",
		bind.Do1(bind.Context, func(b leaderboard, c bind.Call) {
			b.read(c, "Count", storage.Query{First: 1}, func(s save.Standings) any { return s.Total })
		})).Returns(bind.Int.Optional().Named("count"), saveProblem)
	board.Method("GetPeriodEnd", "Returns when its period ends, as `os.time` counts, or nil for a board with no `Period`.",
		bind.Fn1(bind.Context, bind.Any.As("integer").Optional(), func(b leaderboard, c bind.Call) any {
			if b.period == storage.AllTime {
				return nil
			}
			_, end := b.period.At(c.VM.Now(), b.ago)
			return end.Unix()
		}))
}

func newLeaderboard(_ bind.Call, name string, b leaderboard) (leaderboard, error) {
	if name == "" || len(name) > save.MaxKeyBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return b, fmt.Errorf("the name: expected 1 to %d bytes of UTF-8 text with no control characters, got %.60q", save.MaxKeyBytes, name)
	}
	if b.ago > 0 && b.period == storage.AllTime {
		return b, errors.New(`the option Ago needs a Period, as in { Period = "Weekly", Ago = 1 }`)
	}
	b.name = name
	return b, nil
}

func allEntries(s save.Standings) any { return schema.List(s.Entries...) }

func firstEntry(s save.Standings) any {
	if len(s.Entries) == 0 {
		return nil
	}
	return s.Entries[0]
}

// open returns the board's current period, and the subsystem that reaches it.
func (b leaderboard) open(c bind.Call) (storage.Board, *save.Subsystem) {
	saves := save.Of(c.Engine)
	if saves == nil {
		c.Check(errors.New("leaderboards are for the server alone; send a client its entries in a replicated property or an RPC"))
	}
	board := storage.Board{Name: b.name}
	if b.period != storage.AllTime {
		board.Period, _ = b.period.At(c.VM.Now(), b.ago)
	}
	return board, saves
}

func resumeWithStandings(resume func(...any) bool, result func(save.Standings) any) func(save.Standings, error) {
	return func(standings save.Standings, err error) {
		if err != nil {
			resume(nil, err.Error())
		} else {
			resume(result(standings))
		}
	}
}

func (b leaderboard) submit(c bind.Call, name string, score storage.Submission, data schema.Value, result func(save.Standings) any) {
	board, saves := b.open(c)
	score.LowestFirst = b.order == lowestFirst
	if !c.VM.CanSuspend(c.L) {
		c.Check(saves.SubmitScore(board, score, data, nil))
		return
	}
	awaitStore(c, name, func(resume func(...any) bool) error {
		return saves.SubmitScore(board, score, data, resumeWithStandings(resume, result))
	})
}

func (b leaderboard) read(c bind.Call, name string, query storage.Query, result func(save.Standings) any) {
	board, saves := b.open(c)
	awaitStore(c, name, func(resume func(...any) bool) error {
		return saves.ReadScores(board, query, resumeWithStandings(resume, result))
	})
}
