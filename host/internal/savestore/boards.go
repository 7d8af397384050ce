package savestore

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/gamehost/gamehost/internal/storage"
)

// board is one period of a leaderboard, inside a transaction. Its counts of entries are in ranges.go.
type board struct {
	storage.Board
	ctx       context.Context
	tx        *sql.Tx
	rangeSize int
}

// inBoard starts the condition of each statement. The methods below supply its two arguments.
const inBoard = ` WHERE board = $1 AND period = $2`

func (b board) arguments(rest []any) []any { return append([]any{b.Name, b.Period}, rest...) }

func (b board) exec(statement string, args ...any) error {
	_, err := b.tx.ExecContext(b.ctx, statement, b.arguments(args)...)
	return err
}

func (b board) row(query string, args ...any) *sql.Row {
	return b.tx.QueryRowContext(b.ctx, query, b.arguments(args)...)
}

// Submit implements storage.Store.
func (s *Store) Submit(ctx context.Context, name storage.Board, submissions []storage.Submission) (rankings []storage.Ranking, err error) {
	s.tidyIfDue(ctx)
	err = s.write(ctx, []lockID{boardLock(name)}, func(tx *sql.Tx) error {
		b := board{name, ctx, tx, s.rangeSize}
		lowestFirst, turn, err := b.open(submissions[0].LowestFirst)
		if err != nil {
			return err
		}
		if !storage.HaveOrder(submissions, lowestFirst) {
			return storage.ErrOtherOrder
		}
		for _, submission := range submissions {
			turn++
			isNew, err := s.takeReceipt(ctx, tx, submission.Receipt)
			if isNew {
				err = b.submit(submission, turn)
			}
			if err != nil {
				return err
			}
			var ranking storage.Ranking
			if submission.WantsRank {
				if ranking, err = b.rank(storage.Query{ID: submission.ID}); err != nil {
					return err
				}
			}
			rankings = append(rankings, ranking)
		}
		return b.exec(`INSERT INTO gamehost_boards (board, period, lowest_first, turn) VALUES ($1, $2, $3, $4)
			ON CONFLICT (board, period) DO UPDATE SET lowest_first = excluded.lowest_first, turn = excluded.turn`, lowestFirst, turn)
	})
	return rankings, err
}

// Rank implements storage.Store.
func (s *Store) Rank(ctx context.Context, name storage.Board, query storage.Query) (ranking storage.Ranking, err error) {
	err = s.read(ctx, func(tx *sql.Tx) (err error) {
		ranking, err = board{name, ctx, tx, s.rangeSize}.rank(query)
		return err
	})
	return ranking, err
}

// open returns the board's order and its latest turn. One with no entries takes the order that is wanted.
func (b board) open(wantsLowestFirst bool) (lowestFirst bool, turn int64, err error) {
	err = b.row(`SELECT lowest_first, turn FROM gamehost_boards`+inBoard+` AND EXISTS (SELECT 1 FROM gamehost_ranges`+inBoard+` AND entries > 0)`).
		Scan(&lowestFirst, &turn)
	if errors.Is(err, sql.ErrNoRows) {
		return wantsLowestFirst, 0, b.startRanges()
	}
	return lowestFirst, turn, err
}

type scoreRow struct {
	storage.Entry
	sortKey []byte
}

func (r *scoreRow) fields() []any { return []any{&r.ID, &r.Score, &r.Data, &r.sortKey} }

const selectScores = `SELECT id, score, data, sort_key FROM gamehost_scores` + inBoard

// find returns nil if the id has no entry. The inner query holds PostgreSQL to the primary key. Given three plain
// conditions, it reads through the whole of a period that its statistics do not know yet, which it takes to be empty.
func (b board) find(id string) (*scoreRow, error) {
	var found scoreRow
	err := b.row(`SELECT id, score, data, sort_key FROM (
		SELECT * FROM gamehost_scores WHERE (id, board, period) >= ($3, $1, $2) ORDER BY id, board, period LIMIT 1
	) AS nearest`+inBoard+` AND id = $3`, id).Scan(found.fields()...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return &found, err
}

func (b board) submit(s storage.Submission, turn int64) error {
	old, err := b.find(s.ID)
	switch {
	case err != nil || old == nil && s.Keep == storage.KeepNothing:
		return err
	case old == nil:
		return b.insert(s.Apply(nil), s.LowestFirst, turn)
	case s.Keep == storage.KeepNothing:
		return b.remove(old)
	}
	entry := s.Apply(&old.Entry)
	if entry.Score == old.Score {
		return b.exec(`UPDATE gamehost_scores SET data = $4`+inBoard+` AND sort_key = $3 AND data <> $4`, old.sortKey, string(entry.Data))
	}
	if err := b.remove(old); err != nil {
		return err
	}
	return b.insert(entry, s.LowestFirst, turn)
}

func (b board) insert(entry storage.Entry, lowestFirst bool, turn int64) error {
	sortKey := storage.SortKey(entry.Score, lowestFirst, turn)
	err := b.exec(`INSERT INTO gamehost_scores (board, period, id, score, data, sort_key) VALUES ($1, $2, $3, $4, $5, $6)`,
		entry.ID, entry.Score, string(entry.Data), sortKey)
	if err != nil {
		return err
	}
	return b.addToRange(sortKey, 1)
}

func (b board) remove(row *scoreRow) error {
	if err := b.exec(`DELETE FROM gamehost_scores`+inBoard+` AND sort_key = $3`, row.sortKey); err != nil {
		return err
	}
	return b.addToRange(row.sortKey, -1)
}

func (b board) rank(query storage.Query) (ranking storage.Ranking, err error) {
	if query.ID != "" {
		return b.rankAround(query)
	}
	start, before, total, err := b.findRange(query.First)
	if err != nil || query.First > total {
		return storage.Ranking{Total: total}, err
	}
	entries, err := b.entries(` AND sort_key >= $3 ORDER BY sort_key LIMIT $4 OFFSET $5`, start, query.Count, query.First-1-before)
	return storage.Ranking{Entries: numbered(entries, query.First), Total: total}, err
}

func (b board) rankAround(query storage.Query) (ranking storage.Ranking, err error) {
	middle, err := b.find(query.ID)
	if err != nil || middle == nil {
		return ranking, err
	}
	ahead, err := b.countAhead(middle.sortKey)
	if err != nil || query.Count == 0 {
		return storage.Ranking{Entries: numbered([]storage.Entry{middle.Entry}, ahead+1)}, err
	}
	above, err := b.entries(` AND sort_key < $3 ORDER BY sort_key DESC LIMIT $4`, middle.sortKey, query.Count)
	if err != nil {
		return ranking, err
	}
	slices.Reverse(above)
	rest, err := b.entries(` AND sort_key >= $3 ORDER BY sort_key LIMIT $4`, middle.sortKey, query.Count+1)
	return storage.Ranking{Entries: numbered(slices.Concat(above, rest), ahead+1-len(above))}, err
}

func (b board) entries(rest string, args ...any) ([]storage.Entry, error) {
	rows, err := queryAll(b.ctx, b.tx, (*scoreRow).fields, selectScores+rest, b.arguments(args)...)
	entries := make([]storage.Entry, len(rows))
	for i, row := range rows {
		entries[i] = row.Entry
	}
	return entries, err
}

func numbered(entries []storage.Entry, firstRank int) []storage.Entry {
	for i := range entries {
		entries[i].Rank = firstRank + i
	}
	return entries
}
