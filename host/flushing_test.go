package host

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestRoomsThatEndTheirFramesTogetherShareFlushes(t *testing.T) {
	const us = time.Microsecond
	for name, c := range map[string]struct{ requests, flushes []time.Duration }{
		"one room never waits":       {[]time.Duration{0, 4000 * us, 8000 * us}, []time.Duration{0, 4000 * us, 8000 * us}},
		"the last rooms are flushed": {[]time.Duration{0, 100 * us, 200 * us}, []time.Duration{0, 2000 * us}},
		"a later room flushes":       {[]time.Duration{0, 600 * us, 1200 * us}, []time.Duration{0, 1200 * us}},
		"a long beat":                {[]time.Duration{0, 600 * us, 1200 * us, 1800 * us}, []time.Duration{0, 1200 * us, 3200 * us}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				var mutex sync.Mutex
				var flushes []time.Duration
				shared := sharedFlush{flush: func() {
					mutex.Lock()
					defer mutex.Unlock()
					flushes = append(flushes, time.Since(start))
				}}
				for _, at := range c.requests {
					time.Sleep(at - time.Since(start))
					shared.request()
				}
				time.Sleep(time.Second)
				mutex.Lock()
				defer mutex.Unlock()
				if !slices.Equal(flushes, c.flushes) {
					t.Errorf("flushed at %v, want %v", flushes, c.flushes)
				}
			})
		})
	}
}
