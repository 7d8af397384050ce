package host

import (
	"cmp"
	"io"
	"os"
	"sync"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/internal/stdio"
)

// live returns options for a game that runs against the wall clock, and so cannot wait for the reader of a
// standard stream. A run on simulated time does wait, and loses no line. Whoever runs the game calls stdio.Flush.
func (o Options) live(settings config.Config) Options {
	o.Output = stdio.NonBlocking(cmp.Or[io.Writer](o.Output, os.Stdout))
	if o.Log == nil {
		o.Log = logging.New(stdio.NonBlocking(cmp.Or[io.Writer](o.logOutput, os.Stderr)), settings.Log)
	}
	return o
}

// printer returns what a script's print calls, in any room.
func (o Options) printer() func(line string) {
	output := logging.Harmless(cmp.Or[io.Writer](o.Output, os.Stdout))
	var printing sync.Mutex
	return func(line string) {
		printing.Lock()
		defer printing.Unlock()
		_, _ = io.WriteString(output, line+"\n") // output that fails must not stop a match
	}
}
