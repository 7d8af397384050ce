package machine

import "slices"

// change is a load or a reload in progress, with all that is needed to take it back.
type change struct {
	undo []func()
	// touched are the classes whose methods the engine has yet to be told of.
	touched       []*class
	serverScripts []serverScript
	// checks wait until no module is running; see Machine.CheckLater.
	checks   []func() error
	warnings []string
}

func (c *change) onUndo(f func()) { c.undo = append(c.undo, f) }

func (c *change) touch(touched *class) {
	touched.forgetMembers()
	if len(c.touched) == 0 || c.touched[len(c.touched)-1] != touched {
		c.touched = append(c.touched, touched)
	}
}

// attempt runs f as a change, or as a part of the one in progress. If f fails, all that it did is undone.
func (m *Machine) attempt(f func() error) (err error) {
	if m.change == nil {
		m.change = &change{}
		defer m.endChange()
	}
	c := m.change
	undone, scripts, warnings, succeeded := len(c.undo), len(c.serverScripts), len(c.warnings), false
	checks := len(c.checks)
	defer func() {
		if succeeded {
			return
		}
		for _, undo := range slices.Backward(c.undo[undone:]) {
			undo()
		}
		c.undo, c.warnings = c.undo[:undone], c.warnings[:warnings]
		c.serverScripts = c.serverScripts[:min(scripts, len(c.serverScripts))]
		c.checks = c.checks[:min(checks, len(c.checks))]
		for _, touched := range c.touched {
			touched.forgetMembers()
		}
	}()
	err = f()
	succeeded = err == nil
	return err
}

const maxKeptWarnings = 1000

func (m *Machine) endChange() {
	c := m.change
	m.change = nil
	m.refreshClasses(c.touched)
	for _, warning := range c.warnings {
		m.Engine.Log().Warn(warning, "category", "script")
		if len(m.warnings) < maxKeptWarnings {
			m.warnings = append(m.warnings, warning)
		}
	}
}
