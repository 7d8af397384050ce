package stdio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func newQueue(out io.Writer, capacity int) *queue {
	q := &queue{out: out, capacity: capacity, total: new(atomic.Uint64)}
	q.report = func(lines uint64) { fmt.Fprintln(q, "dropped", lines) }
	return q
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

func TestASlowReaderGetsEveryLineInOrderBeforeFlushReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got, want strings.Builder
		q := newQueue(writerFunc(func(text []byte) (int, error) {
			time.Sleep(flushPatience - time.Second)
			return got.Write(text)
		}), queueBytes)
		started := time.Now()
		for i := range 10_000 {
			fmt.Fprintln(io.MultiWriter(q, &want), i, strings.Repeat("x", i%5000/4999*3*chunkBytes))
		}
		if waited := time.Since(started); waited > 0 {
			t.Errorf("the writer waited for %v", waited)
		}
		q.flush(flushPatience)
		if got.String() != want.String() || q.total.Load() > 0 {
			t.Errorf("got %d bytes of %d, and %d lines were dropped", got.Len(), want.Len(), q.total.Load())
		}
	})
}

func TestLinesThatNobodyReadsAreCountedAndReportedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		q := newQueue(writer, 100)
		const written = 1000
		for i := range written {
			fmt.Fprintln(q, i)
			synctest.Wait()
		}
		started := time.Now()
		q.flush(flushPatience)
		q.flush(flushPatience)
		if waited := time.Since(started); waited != flushPatience {
			t.Errorf("two flushes waited for %v", waited)
		}
		lost := int(q.total.Load())
		lines := bufio.NewScanner(reader)
		for i := range written - lost {
			if !lines.Scan() || lines.Text() != fmt.Sprint(i) {
				t.Fatalf("line %d is %q", i, lines.Text())
			}
		}
		if !lines.Scan() || lost == 0 || lines.Text() != fmt.Sprint("dropped ", lost) {
			t.Errorf("%d lines were lost, and the report is %q", lost, lines.Text())
		}
	})
}

func TestFailedWritesAreCountedAndReportedLater(t *testing.T) {
	for _, direct := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var got strings.Builder
			broken := true
			q := newQueue(writerFunc(func(text []byte) (int, error) {
				if broken {
					return 0, errors.New("broken")
				}
				return got.Write(text)
			}), queueBytes)
			q.direct = direct
			fmt.Fprint(q, "one\ntwo\n")
			synctest.Wait()
			broken = false
			fmt.Fprint(q, "three\n")
			synctest.Wait()
			if got.String() != "three\ndropped 2\n" || q.total.Load() != 2 {
				t.Errorf("direct is %v: got %q, and counted %d", direct, got.String(), q.total.Load())
			}
		})
	}
}
