package storage

import (
	"bytes"
	"context"
	"slices"
)

type memoryBoard struct {
	lowestFirst bool
	turn        int64
	ranked      []*memoryEntry
	byID        map[string]*memoryEntry
}

type memoryEntry struct {
	Entry
	sortKey []byte
}

// Submit implements Store.
func (m *Memory) Submit(_ context.Context, board Board, submissions []Submission) (rankings []Ranking, err error) {
	err = m.use(func() error {
		if m.boards[board] == nil {
			m.boards[board] = &memoryBoard{byID: map[string]*memoryEntry{}}
		}
		b := m.boards[board]
		if len(b.ranked) == 0 {
			b.lowestFirst = submissions[0].LowestFirst
		}
		if !HaveOrder(submissions, b.lowestFirst) {
			return ErrOtherOrder
		}
		for _, s := range submissions {
			if !m.receipts.has(s.Receipt) {
				m.receipts.add(s.Receipt)
				b.submit(s)
			}
			var ranking Ranking
			if s.WantsRank {
				ranking = b.rank(Query{ID: s.ID})
			}
			rankings = append(rankings, ranking)
		}
		return nil
	})
	return rankings, err
}

// Rank implements Store.
func (m *Memory) Rank(_ context.Context, board Board, query Query) (ranking Ranking, err error) {
	err = m.use(func() error {
		if b := m.boards[board]; b != nil {
			ranking = b.rank(query)
		}
		return nil
	})
	return ranking, err
}

func (b *memoryBoard) indexOf(sortKey []byte) int {
	at, _ := slices.BinarySearchFunc(b.ranked, sortKey, func(e *memoryEntry, key []byte) int { return bytes.Compare(e.sortKey, key) })
	return at
}

func (b *memoryBoard) submit(s Submission) {
	old := b.byID[s.ID]
	var before *Entry
	if old != nil {
		before = &old.Entry
		at := b.indexOf(old.sortKey)
		b.ranked = slices.Delete(b.ranked, at, at+1)
		delete(b.byID, s.ID)
	}
	if s.Keep == KeepNothing {
		return
	}
	entry := &memoryEntry{Entry: s.Apply(before)}
	if old != nil && old.Score == entry.Score {
		entry.sortKey = old.sortKey
	} else {
		b.turn++
		entry.sortKey = SortKey(entry.Score, b.lowestFirst, b.turn)
	}
	b.ranked = slices.Insert(b.ranked, b.indexOf(entry.sortKey), entry)
	b.byID[s.ID] = entry
}

func (b *memoryBoard) rank(query Query) (ranking Ranking) {
	first, last := query.First, query.First-1+min(query.Count, len(b.ranked))
	if query.ID == "" {
		ranking.Total = len(b.ranked)
	} else if entry := b.byID[query.ID]; entry == nil {
		return ranking
	} else {
		middle := b.indexOf(entry.sortKey) + 1
		first, last = max(1, middle-query.Count), middle+query.Count
	}
	for rank := first; rank <= min(last, len(b.ranked)); rank++ {
		entry := b.ranked[rank-1].Entry
		entry.Rank = rank
		ranking.Entries = append(ranking.Entries, entry)
	}
	return ranking
}
