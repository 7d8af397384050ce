// Package terminal keeps a line that is being typed whole while other output scrolls above it.
package terminal

import (
	"bytes"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

const (
	ctrlC = 3
	ctrlD = 4
)

// Terminal is the process's own. Until Start, and after Stop, it only passes output through.
type Terminal struct {
	mutex   sync.Mutex
	editor  *term.Terminal
	cooked  *term.State
	keys    *io.PipeWriter
	stopped bool
}

// Open returns nil unless all three standard streams are a terminal on which this process is in the foreground.
func Open() *Terminal {
	for _, stream := range []*os.File{os.Stdin, os.Stdout, os.Stderr} {
		if !term.IsTerminal(int(stream.Fd())) {
			return nil
		}
	}
	if os.Getenv("TERM") == "dumb" || !canEdit() {
		return nil
	}
	return &Terminal{}
}

// Fd lets a logger see that it writes to a terminal.
func (t *Terminal) Fd() uintptr { return os.Stderr.Fd() }

// Write prints whole lines above the one that is being typed.
func (t *Terminal) Write(text []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.editor == nil {
		return os.Stderr.Write(text)
	}
	t.fit()
	return t.editor.Write(text)
}

func (t *Terminal) fit() {
	if width, height, err := term.GetSize(int(t.Fd())); err == nil && width > 0 {
		_ = t.editor.SetSize(width, height) // the next write meets the same error
	}
}

// Start takes the keyboard. Ctrl-C gives it back and calls interrupt, also while no line is being read.
func (t *Terminal) Start(interrupt func()) (err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.stopped {
		return io.EOF
	}
	if t.cooked, err = term.MakeRaw(int(os.Stdin.Fd())); err != nil {
		return err
	}
	var typed *io.PipeReader
	typed, t.keys = io.Pipe()
	t.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{typed, os.Stderr}, "")
	go t.readKeys(interrupt)
	return nil
}

func (t *Terminal) readKeys(interrupt func()) {
	// Keys wait here while a command runs, so that a Ctrl-C behind them is still seen.
	const typeAhead = 1024
	waiting := make(chan []byte, typeAhead)
	defer close(waiting)
	go func() {
		for keys := range waiting {
			_, _ = t.keys.Write(keys) // it fails only after Stop
		}
	}()
	defer t.Stop()
	for {
		buffer := make([]byte, 1024)
		n, err := os.Stdin.Read(buffer)
		if bytes.IndexByte(buffer[:n], ctrlC) >= 0 {
			t.Stop()
			interrupt()
			return
		} else if err != nil {
			return
		}
		// One Ctrl-D too many should not end a match.
		waiting <- bytes.ReplaceAll(buffer[:n], []byte{ctrlD}, nil)
	}
}

// ReadLine returns the next line, with editing and history. After Stop it fails.
func (t *Terminal) ReadLine(prompt string) (string, error) {
	t.mutex.Lock()
	editor := t.editor
	if editor != nil {
		t.fit()
	}
	t.mutex.Unlock()
	if editor == nil {
		return "", io.EOF
	}
	editor.SetPrompt(prompt)
	return editor.ReadLine()
}

// Stop restores the terminal for good. It may be called again.
func (t *Terminal) Stop() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.stopped = true; t.editor == nil {
		return
	}
	t.editor = nil
	_ = t.keys.Close()
	// Nothing can be done for a terminal that has gone.
	_, _ = os.Stderr.WriteString("\r\x1b[K")
	_ = term.Restore(int(os.Stdin.Fd()), t.cooked)
}
