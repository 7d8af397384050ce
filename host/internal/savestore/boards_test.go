//go:build unix

package savestore

import (
	"cmp"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/internal/testpostgres"
)

var waves = storage.Board{Name: "waves '; -- é", Period: "2030-W01"}

func (s anyStore) submit(board storage.Board, submissions ...storage.Submission) []storage.Ranking {
	s.Helper()
	rankings, err := s.Submit(s.Context(), board, submissions)
	s.must(err)
	return rankings
}

func describe(entries []storage.Entry) string {
	var text strings.Builder
	for _, e := range entries {
		fmt.Fprintf(&text, "%d:%s=%v%s ", e.Rank, e.ID, e.Score, e.Data)
	}
	return strings.TrimSpace(text.String())
}

func (s anyStore) expectRanking(board storage.Board, query storage.Query, want string) {
	s.Helper()
	ranking, err := s.Rank(s.Context(), board, query)
	if s.must(err); describe(ranking.Entries) != want {
		s.Fatalf("%+v gave\n%s, want\n%s", query, describe(ranking.Entries), want)
	}
}

var everything = storage.Query{First: 1, Count: 1000}

func TestEachWayToKeepAScore(t *testing.T) {
	onAll(t, func(s anyStore) {
		s.expectRanking(waves, everything, "")
		s.expectRanking(waves, storage.Query{ID: "ann"}, "")
		for keep, want := range map[storage.Keep]string{
			storage.KeepBest: "1:ann=7{b} 2:bob=7", storage.KeepLatest: "1:bob=7 2:ann=0.1{c}", storage.KeepSum: "1:bob=14 2:ann=12.1{c}",
		} {
			board := storage.Board{Name: fmt.Sprint(keep)}
			s.submit(board, storage.Submission{ID: "ann", Score: 5, Keep: keep, Data: []byte("{a}")}, storage.Submission{ID: "ann", Score: 7, Keep: keep, Data: []byte("{b}")},
				storage.Submission{ID: "bob", Score: 7, Keep: keep}, storage.Submission{ID: "bob", Score: 7, Keep: keep},
				storage.Submission{ID: "ann", Score: 0, Keep: keep, Data: []byte("{c}")}, storage.Submission{ID: "ann", Score: 0.1, Keep: keep})
			s.expectRanking(board, everything, want)
		}
	})
}

func TestARepeatedSubmissionAddsOnce(t *testing.T) {
	onAll(t, func(s anyStore) {
		for range 2 {
			if got := describe(s.submit(waves, storage.Submission{Receipt: 5, ID: "ann", Score: 3, Keep: storage.KeepSum, WantsRank: true})[0].Entries); got != "1:ann=3" {
				s.Fatal(got)
			}
		}
	})
}

func TestABoardKeepsItsOrderWhileItHasEntries(t *testing.T) {
	onAll(t, func(s anyStore) {
		lap := storage.Submission{ID: "ann", Score: 61.5, LowestFirst: true}
		s.submit(waves, storage.Submission{ID: "bob", Score: 1})
		if _, err := s.Submit(s.Context(), waves, []storage.Submission{lap}); !errors.Is(err, storage.ErrOtherOrder) {
			s.Fatalf("got %v", err)
		}
		s.submit(storage.Board{Name: waves.Name, Period: "2030-W02"}, lap)
		s.submit(waves, storage.Submission{ID: "bob", Keep: storage.KeepNothing, LowestFirst: true})
		s.submit(waves, lap, storage.Submission{ID: "cat", Score: 60, LowestFirst: true}, storage.Submission{ID: "cat", Score: 70, LowestFirst: true})
		s.expectRanking(waves, everything, "1:cat=60 2:ann=61.5")
	})
}

// The stores' ranges hold 8 entries here, so they are split and joined all the time.
func TestRanksAgreeWithASortedList(t *testing.T) {
	onAll(t, func(s anyStore) {
		random := rand.New(rand.NewPCG(1, 2))
		scores := []float64{-1 << 53, -2.5, -1e-300, 0, 0, 1e-300, 1, 1, 1, 1, 1, 1.0000000000000002, 1 << 53}
		var model []storage.Entry
		for round := range 20 {
			var batch []storage.Submission
			for range 25 {
				next := storage.Submission{ID: fmt.Sprint("p", random.IntN(120)), Score: scores[random.IntN(len(scores))], Keep: storage.KeepLatest}
				if round >= 14 {
					next.Score = float64(round) // empties the old ranges
				}
				if random.IntN(6) == 0 {
					next.Keep = storage.KeepNothing
				}
				batch = append(batch, next)
				at := slices.IndexFunc(model, func(e storage.Entry) bool { return e.ID == next.ID })
				if at >= 0 && next.Keep != storage.KeepNothing && model[at].Score == next.Score {
					continue
				}
				if at >= 0 {
					model = slices.Delete(model, at, at+1)
				}
				if next.Keep != storage.KeepNothing {
					model = append(model, storage.Entry{ID: next.ID, Score: next.Score})
				}
			}
			slices.SortStableFunc(model, func(a, b storage.Entry) int { return cmp.Compare(b.Score, a.Score) })
			numbered(model, 1)
			s.submit(waves, batch...)

			at := random.IntN(len(model))
			s.expectRanking(waves, everything, describe(model))
			s.expectRanking(waves, storage.Query{First: at + 1, Count: 5}, describe(model[at:min(at+5, len(model))]))
			s.expectRanking(waves, storage.Query{First: len(model) + 1, Count: 5}, "")
			s.expectRanking(waves, storage.Query{ID: model[at].ID}, describe(model[at:at+1]))
			s.expectRanking(waves, storage.Query{ID: model[at].ID, Count: 9}, describe(model[max(0, at-9):min(at+10, len(model))]))
			if ranking, _ := s.Rank(s.Context(), waves, storage.Query{First: 1}); ranking.Total != len(model) {
				s.Fatalf("it counts %d entries of %d", ranking.Total, len(model))
			}
		}
		if store, isSQL := s.Store.(*Store); isSQL {
			var ranges, largest int
			s.must(store.db.QueryRow(`SELECT COUNT(*), MAX(entries) FROM gamehost_ranges`).Scan(&ranges, &largest))
			if largest >= 2*store.rangeSize || ranges > 1+len(model)/(store.rangeSize/4) {
				s.Errorf("%d entries are in %d ranges of up to %d", len(model), ranges, largest)
			}
		}
	})
}

// PostgreSQL plans by statistics, which always lack the newest period.
func TestPostgresReadsOneRangeOfABoardWhateverItsStatisticsSay(t *testing.T) {
	const entries = 5000
	db := newPostgres(t)
	store := db.open()
	periods := []storage.Board{{Name: "waves", Period: "1"}, {Name: "waves", Period: "2"}, {Name: "waves", Period: "3"}}
	fillBoard(t, store, periods[0], 3*entries)
	fillBoard(t, store, periods[1], entries)
	db.exec(store.db, `ALTER TABLE gamehost_scores SET (autovacuum_enabled = false); ANALYZE`)
	fillBoard(t, store, periods[2], entries)
	for _, period := range periods {
		db.must(store.transact(t.Context(), writing, func(tx *sql.Tx) error {
			rowsRead := func() (rows int) {
				db.must(tx.QueryRow(`SELECT SUM(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname LIKE 'gamehost_scores%'`).Scan(&rows))
				return rows
			}
			b, before := board{period, t.Context(), tx, 2 * defaultRangeSize}, rowsRead()
			_, turn, err := b.open(false)
			db.must(cmp.Or(err, b.submit(storage.Submission{ID: benchID(7), Score: 1, Keep: storage.KeepSum}, turn+1)))
			_, err = b.rank(storage.Query{ID: benchID(7), Count: 5})
			if rows := rowsRead() - before; rows == 0 || rows > 2*defaultRangeSize+100 {
				t.Errorf("a Submit and an Around read %d rows in the period %s", rows, period.Period)
			}
			return err
		}))
	}
}

var benchEntries = flag.Int("entries", 1_000_000, "how many entries the leaderboard of BenchmarkLeaderboard has")

// fillBoard writes what that many submissions would leave, in a few statements. Nine in ten entries share 30 scores, as
// on a board of waves. Every range is one short of being split, which is the most that a rank may have to count.
func fillBoard(b testing.TB, store *Store, name storage.Board, entries int) {
	const rowsAtOnce, perRange = 100, 2*defaultRangeSize - 1
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]scoreRow, entries)
	for i := range rows {
		score := float64(random.IntN(30))
		if i%10 == 0 {
			score = random.Float64() * 30
		}
		rows[i] = scoreRow{storage.Entry{ID: benchID(i), Score: score}, storage.SortKey(score, false, int64(i+1))}
	}
	insert := func(tx *sql.Tx, rows []scoreRow) error {
		var values []string
		args := []any{name.Name, name.Period, `{"Data":{"Name":"A player's name"}}`}
		for _, row := range rows {
			values = append(values, fmt.Sprintf("($1, $2, $3, $%d, $%d, $%d)", len(args)+1, len(args)+2, len(args)+3))
			args = append(args, row.ID, row.Score, row.sortKey)
		}
		_, err := tx.Exec(`INSERT INTO gamehost_scores (board, period, data, id, score, sort_key) VALUES `+strings.Join(values, ", "), args...)
		return err
	}
	_, err := store.ready(b.Context(), true)
	err = cmp.Or(err, store.transact(b.Context(), writing, func(tx *sql.Tx) (err error) {
		for chunk := range slices.Chunk(rows, rowsAtOnce) {
			err = cmp.Or(err, insert(tx, chunk))
		}
		slices.SortFunc(rows, func(a, b scoreRow) int { return slices.Compare(a.sortKey, b.sortKey) })
		rows[0].sortKey = lowestKey
		filled := board{name, b.Context(), tx, defaultRangeSize}
		for chunk := range slices.Chunk(rows, perRange) {
			err = cmp.Or(err, filled.exec(`INSERT INTO gamehost_ranges VALUES ($1, $2, $3, $4)`, chunk[0].sortKey, len(chunk)))
		}
		return cmp.Or(err, filled.exec(`INSERT INTO gamehost_boards VALUES ($1, $2, FALSE, $3)`, entries))
	}))
	if err != nil {
		b.Fatal(err)
	}
}

func benchID(n int) string { return fmt.Sprintf("%016x", uint64(n)*0x9e3779b97f4a7c15) }

// BenchmarkLeaderboard asks for random ranks. docs/performance.md has its figures.
func BenchmarkLeaderboard(b *testing.B) {
	for _, sort := range []string{"sqlite", "postgres"} {
		b.Run(sort, func(b *testing.B) {
			store, err := SQLite(filepath.Join(b.TempDir(), "saves.db"))
			if sort == "postgres" {
				store, err = Postgres(config.SaveStore(testpostgres.NewDatabase(b)))
			}
			if err != nil {
				b.Fatal(err)
			}
			defer store.Close()
			fillBoard(b, store, waves, *benchEntries)
			random := rand.New(rand.NewPCG(3, 4))
			anyID := func() string { return benchID(random.IntN(*benchEntries)) }
			rank := func(query storage.Query) (storage.Ranking, error) { return store.Rank(b.Context(), waves, query) }
			timeEach(b, "Top", func() (storage.Ranking, error) { return rank(storage.Query{First: 1, Count: 100}) })
			timeEach(b, "TopFromAnyRank", func() (storage.Ranking, error) {
				return rank(storage.Query{First: 1 + random.IntN(*benchEntries), Count: 100})
			})
			timeEach(b, "Get", func() (storage.Ranking, error) { return rank(storage.Query{ID: anyID()}) })
			timeEach(b, "Around", func() (storage.Ranking, error) { return rank(storage.Query{ID: anyID(), Count: 50}) })
			timeEach(b, "Submit", func() (storage.Ranking, error) {
				rankings, err := store.Submit(b.Context(), waves, []storage.Submission{{Receipt: storage.NewID(), ID: anyID(), Score: 1, Keep: storage.KeepSum, WantsRank: true}})
				return append(rankings, storage.Ranking{})[0], err
			})
		})
	}
}

func timeEach(b *testing.B, name string, call func() (storage.Ranking, error)) {
	b.Run(name, func(b *testing.B) {
		var times []time.Duration
		for b.Loop() {
			started := time.Now()
			if ranking, err := call(); err != nil || len(ranking.Entries) == 0 {
				b.Fatalf("no entries: %v", err)
			}
			times = append(times, time.Since(started))
		}
		slices.Sort(times)
		b.ReportMetric(times[0].Seconds()*1000, "fastest-ms")
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(times[len(times)-1].Seconds()*1000, "slowest-ms")
	})
}
