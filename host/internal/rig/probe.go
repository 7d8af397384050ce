package rig

import (
	"errors"
	"log/slog"

	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/gamelog"
	"github.com/gamehost/gamehost/scripting"
)

// probe is what a test can see of one machine.
type probe struct {
	machine  *peer.Machine
	output   []string
	recorder logging.Recorder
	log      *slog.Logger
}

// Lines past this many, unread, are dropped.
const maxOutput = 1_000_000

func (p *probe) machineConfig(r Rig, seed int64) peer.Config {
	p.log = slog.New(p.recorder.Handler())
	return peer.Config{
		Limits: r.Settings.Lua, Seed: seed, Simulated: true, Classes: r.Classes, Log: p.log,
		Print: func(line string) {
			if len(p.output) < maxOutput {
				p.output = append(p.output, line)
			}
		},
	}
}

func (p *probe) reportFailure(err error) {
	if fault, ok := errors.AsType[*peer.Fault](err); ok {
		p.log.Error(err.Error(), "traceback", string(fault.Stack))
	} else {
		p.log.Error(err.Error())
	}
}

// Scripts returns the machine's Lua, or nil if it has none.
func (p *probe) Scripts() *scripting.Runtime {
	if p.machine == nil {
		return nil
	}
	return p.machine.Scripts()
}

// Output returns the lines printed since the last call.
func (p *probe) Output() []string {
	lines := p.output
	p.output = nil
	return lines
}

// Errors returns the errors logged since the last call.
func (p *probe) Errors() []string { return p.recorder.Take(slog.LevelError) }

// Warnings returns the warnings logged since the last call.
func (p *probe) Warnings() []string { return p.recorder.Take(slog.LevelWarn) }

// Logs returns what scripts have logged since the last call.
func (p *probe) Logs() []gamelog.Line { return p.recorder.TakeGameLines() }
