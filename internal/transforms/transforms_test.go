package transforms

import (
	"slices"
	"testing"
)

func dirtyIndexes(table *Table) (indexes []int) {
	for row := range table.Dirty {
		indexes = append(indexes, row.Index())
	}
	return indexes
}

func TestOnlyFollowedRowsThatChangedAreDirty(t *testing.T) {
	var table Table
	var rows []*Row
	for i := range 200 {
		rows = append(rows, table.Add())
		rows[i].IsFollowed = i != 7
	}
	for _, i := range []int{199, 7, 64, 3, 100} {
		rows[i].MoveQuietly([3]float64{1, 2, 3})
	}
	rows[5].MoveQuietly([3]float64{})
	rows[63].MarkChanged(Rotation)
	table.Remove(rows[100])
	if got := rows[64].TakeChanges(); got != [VectorCount]bool{Location: true} {
		t.Errorf("row 64 has the changes %v", got)
	}
	if got := dirtyIndexes(&table); !slices.Equal(got, []int{3, 63, 199}) {
		t.Errorf("the dirty rows are %v", got)
	}
}

func TestTheLowestFreeRowIsReusedWithNothingOfItsLastUse(t *testing.T) {
	var table Table
	var rows []*Row
	for range 130 {
		rows = append(rows, table.Add())
	}
	rows[10].IsFollowed, rows[10].IsQuiet = true, true
	rows[10].MoveQuietly([3]float64{1, 2, 3})
	table.Remove(rows[70])
	table.Remove(rows[10])
	for _, index := range []int{10, 70, 130} {
		if got := table.Add(); *got != (Row{index: int32(index), table: &table}) {
			t.Errorf("got %+v, want an empty row %d", *got, index)
		}
	}
}
