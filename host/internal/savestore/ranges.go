package savestore

import "bytes"

// To count the entries ahead of one, a database must visit each of them, which is too slow for a million.
// So gamehost_ranges cuts a board's sort keys into ranges, and keeps a count for each. A rank is then
// the sum of the earlier ranges' counts, plus a count within one range: about a thousand rows of each.
//
// A range starts at its first_key and ends where the next one starts. It is split when it has twice
// rangeSize entries, and joined to the one before when it has under a quarter of rangeSize.
// No two entries share a sort key, so a million equal scores are spread like any others.

const defaultRangeSize = 1000

// lowestKey is below every sort key. The first range starts there, and is never removed.
var lowestKey = []byte{0}

// startRanges gives a board with no entries its one range.
func (b board) startRanges() error {
	if err := b.exec(`DELETE FROM gamehost_ranges` + inBoard); err != nil {
		return err
	}
	return b.exec(`INSERT INTO gamehost_ranges (board, period, first_key, entries) VALUES ($1, $2, $3, 0)`, lowestKey)
}

const firstKeyOfRange = `(SELECT first_key FROM gamehost_ranges` + inBoard + ` AND first_key <= $3 ORDER BY first_key DESC LIMIT 1)`

// addToRange changes the count of the range that a sort key lies in, after the entries themselves have changed.
func (b board) addToRange(sortKey []byte, change int) error {
	var firstKey []byte
	var entries int
	err := b.row(`UPDATE gamehost_ranges SET entries = entries + $4`+inBoard+` AND first_key = `+firstKeyOfRange+` RETURNING first_key, entries`,
		sortKey, change).Scan(&firstKey, &entries)
	switch {
	case err != nil:
		return err
	case entries >= 2*b.rangeSize:
		return b.splitRange(firstKey, entries)
	case entries < b.rangeSize/4 && change < 0 && !bytes.Equal(firstKey, lowestKey):
		if err := b.exec(`DELETE FROM gamehost_ranges`+inBoard+` AND first_key = $3`, firstKey); err != nil {
			return err
		}
		return b.addToRange(firstKey, entries)
	}
	return nil
}

func (b board) splitRange(firstKey []byte, entries int) error {
	kept := entries / 2
	err := b.exec(`INSERT INTO gamehost_ranges (board, period, first_key, entries)
		SELECT board, period, sort_key, $5 FROM gamehost_scores`+inBoard+` AND sort_key >= $3 ORDER BY sort_key LIMIT 1 OFFSET $4`, firstKey, kept, entries-kept)
	if err != nil {
		return err
	}
	return b.exec(`UPDATE gamehost_ranges SET entries = $4`+inBoard+` AND first_key = $3`, firstKey, kept)
}

// countAhead counts the entries that rank before a sort key.
func (b board) countAhead(sortKey []byte) (ahead int, err error) {
	var firstKey []byte
	var entries int
	if err := b.row(`SELECT first_key, entries FROM gamehost_ranges`+inBoard+` AND first_key = `+firstKeyOfRange, sortKey).Scan(&firstKey, &entries); err != nil {
		return 0, err
	}
	// The limit cuts nothing off. It tells PostgreSQL how few rows there are, so that it uses the index.
	err = b.row(`SELECT (SELECT COALESCE(SUM(entries), 0) FROM gamehost_ranges`+inBoard+` AND first_key < $3) + COUNT(*) FROM (
		SELECT 1 FROM gamehost_scores`+inBoard+` AND sort_key >= $3 AND sort_key < $4 ORDER BY sort_key LIMIT $5
	) AS within`, firstKey, sortKey, entries).Scan(&ahead)
	return ahead, err
}

// findRange returns the first key of the range that holds a rank, how many entries rank before that range, and how many there are.
func (b board) findRange(rank int) (firstKey []byte, before, total int, err error) {
	type rangeRow struct {
		firstKey []byte
		entries  int
	}
	ranges, err := queryAll(b.ctx, b.tx, func(r *rangeRow) []any { return []any{&r.firstKey, &r.entries} },
		`SELECT first_key, entries FROM gamehost_ranges`+inBoard+` ORDER BY first_key`, b.Name, b.Period)
	for _, r := range ranges {
		if total < rank {
			firstKey, before = r.firstKey, total
		}
		total += r.entries
	}
	return firstKey, before, total, err
}
