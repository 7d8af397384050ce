package recording

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"
	"time"
)

// Zone is the time zone in which os.date and os.time work, so that a replay elsewhere gets the same dates.
type Zone []Period

// Period is a stretch of time with one offset from UTC. It lasts until the next.
type Period struct {
	_ struct{} `cbor:",toarray"`
	// From is in seconds since 1970, and Offset in seconds.
	From   int64
	Name   string
	Offset int32
	IsDST  bool
}

// LocalZone returns this machine's zone.
var LocalZone = sync.OnceValue(func() Zone { return zoneOf(time.Local) })

// zoneOf covers the years from 1970 to 2100.
func zoneOf(location *time.Location) (zone Zone) {
	for at := time.Unix(0, 0).In(location); !at.IsZero() && at.Year() <= 2100; {
		name, offset := at.Zone()
		zone = append(zone, Period{From: at.Unix(), Name: name, Offset: int32(offset), IsDST: at.IsDST()})
		_, end := at.ZoneBounds()
		if !end.IsZero() && !end.After(at) { // ZoneBounds ends a leap year a day early
			end = at.Add(24 * time.Hour)
		}
		at = end
	}
	return zone
}

// Location writes the zone as TZif (RFC 8536), which is the only form from which Go makes one.
func (z Zone) Location() (*time.Location, error) {
	var kinds []Period
	var starts, kindOfStart, kindTable, names []byte
	for _, period := range z {
		starts = binary.BigEndian.AppendUint64(starts, uint64(period.From))
		period.From = 0
		if !slices.Contains(kinds, period) {
			if len(names) > math.MaxUint8 {
				return nil, errors.New("the time zone has too many names")
			}
			isDST := byte(0)
			if period.IsDST {
				isDST = 1
			}
			kinds = append(kinds, period)
			kindTable = append(binary.BigEndian.AppendUint32(kindTable, uint32(period.Offset)), isDST, byte(len(names)))
			names = append(append(names, period.Name...), 0)
		}
		kindOfStart = append(kindOfStart, byte(slices.Index(kinds, period)))
	}
	// A header ends with six counts. The first block is for readers of version 1, and stays empty.
	empty := append([]byte("TZif2"), make([]byte, 15+6*4)...)
	header := slices.Clone(empty[:len(empty)-3*4])
	for _, count := range []int{len(z), len(kinds), len(names)} {
		header = binary.BigEndian.AppendUint32(header, uint32(count))
	}
	return time.LoadLocationFromTZData("Recorded", slices.Concat(empty, header, starts, kindOfStart, kindTable, names))
}
