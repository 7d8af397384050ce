package inbox

import (
	"io"
	"testing"
	"time"
)

func drain(b *Inbox, now time.Duration) (count int) {
	for b.Read(now) != nil {
		count++
	}
	return count
}

func TestAFloodIsDroppedAndItsMemoryGivenBack(t *testing.T) {
	for size, want := range map[int]int{0: 0, 1: 256, 1200: 109, 1201: 0} {
		b := New(ServerLimit)
		for range 10_000 {
			b.Put(make([]byte, size))
		}
		if got := drain(b, 0); got != want {
			t.Errorf("kept %d datagrams of %d bytes, want %d", got, size, want)
		}
		drain(b, trimInterval)
		if drain(b, 2*trimInterval); cap(b.reading)+cap(b.filling) > 2*keptBuffer {
			t.Errorf("still holds %d bytes", cap(b.reading)+cap(b.filling))
		}
	}
}

func TestAnErrorWaitsBehindTheDatagrams(t *testing.T) {
	b := New(ServerLimit)
	b.Put([]byte("one"))
	b.Put([]byte("goodbye"))
	b.Fail(io.EOF)
	for _, want := range []string{"one", "goodbye"} {
		if err, got := b.Err(), b.Read(0); err != nil || string(got) != want {
			t.Errorf("got %q, %v", got, err)
		}
	}
	if b.Err() == nil {
		t.Error("the error was lost")
	}
}
