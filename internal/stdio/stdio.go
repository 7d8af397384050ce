// Package stdio keeps standard output and standard error from stopping a live match,
// when their reader has gone or does not read.
package stdio

import (
	"io"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// queueBytes is how much may wait for the reader of one stream.
	queueBytes = 16 << 20
	// flushPatience is how long Flush waits for a reader that takes nothing.
	flushPatience = 5 * time.Second
)

// The streams belong to the process, so all its hosts and clients share these.
var (
	streams = sync.OnceValue(openStreams)
	opened  atomic.Bool
	dropped atomic.Uint64
	notices atomic.Pointer[slog.Logger]
)

func openStreams() map[*os.File]stream {
	// Go ends the process at a write to a closed standard stream, unless something listens for the signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	opened.Store(true)
	outInfo, _ := os.Stdout.Stat() // the information is nil if this fails
	errInfo, _ := os.Stderr.Stat()
	if os.SameFile(outInfo, errInfo) {
		// One queue keeps prints and logs in their order, as at a terminal or after 2>&1.
		both := newStream(os.Stderr, errInfo, "standard output and error")
		return map[*os.File]stream{os.Stdout: both, os.Stderr: both}
	}
	return map[*os.File]stream{
		os.Stdout: newStream(os.Stdout, outInfo, "standard output"),
		os.Stderr: newStream(os.Stderr, errInfo, "standard error"),
	}
}

type stream struct {
	*queue
	file *os.File
}

func newStream(file *os.File, info os.FileInfo, name string) stream {
	return stream{file: file, queue: &queue{
		out: file, capacity: queueBytes, total: &dropped,
		// A file on a disk has no reader to wait for, and should hold the last lines after a crash.
		direct: info != nil && info.Mode().IsRegular(),
		report: func(lines uint64) {
			if log := notices.Load(); log != nil {
				log.Warn("lines were dropped, because "+name+" did not take them", "category", "host", "lines", lines)
			}
		},
	}}
}

// Fd lets a logger see whether it writes to a terminal.
func (s stream) Fd() uintptr { return s.file.Fd() }

// NonBlocking returns, for os.Stdout or os.Stderr, a writer that neither waits for the reader nor fails.
// Any other writer is returned as it is. Call Flush before the process exits.
func NonBlocking(w io.Writer) io.Writer {
	if file, isFile := w.(*os.File); isFile {
		if s, isStandard := streams()[file]; isStandard {
			return s
		}
	}
	return w
}

// ReportTo sets the logger that is told how many lines were dropped, once their stream takes lines again.
func ReportTo(log *slog.Logger) { notices.Store(log) }

// Dropped returns how many lines the process has dropped.
func Dropped() uint64 { return dropped.Load() }

// Flush waits until all is written, for as long as the readers keep taking some of it.
func Flush() {
	if !opened.Load() {
		return
	}
	var flushes sync.WaitGroup
	for _, s := range streams() {
		flushes.Go(func() { s.flush(flushPatience) })
	}
	flushes.Wait()
	if s, found := streams()[os.Stderr]; found {
		s.flush(flushPatience) // for a report of what standard output dropped
	}
}
