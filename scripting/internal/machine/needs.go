package machine

// This file lets a binding tie the module that calls it to things that are not required.

// Needs makes the module that is running, if one is, run again when the file at path changes.
func (m *Machine) Needs(path string) {
	if mod := m.modules.current(); mod != nil {
		mod.needs[path] = true
	}
}

// CheckLater runs check once no module is running, so that it may load modules which require the one that runs now.
// Its error fails the load or the reload. Check may call needs, which does as Needs would have done now.
// In play it runs at once.
func (m *Machine) CheckLater(check func(needs func(path string)) error) error {
	mod := m.modules.current()
	if mod == nil {
		return check(func(string) {})
	}
	m.change.checks = append(m.change.checks, func() error {
		return check(func(path string) { mod.needs[path] = true })
	})
	return nil
}

func (m *Machine) runChecks() error {
	if len(m.modules.running) > 0 {
		return nil
	}
	checks := m.change.checks
	m.change.checks = nil
	for _, check := range checks {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// Warn logs what looks wrong, as "file:line: message". In a load or a reload it is also one of the warnings of that.
func (m *Machine) Warn(warning string) {
	if m.change != nil {
		m.change.warnings = append(m.change.warnings, warning)
	} else {
		m.Engine.Log().Warn(warning, "category", "script")
	}
}
