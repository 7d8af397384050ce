package experience

import (
	"errors"

	"github.com/gamehost/gamehost/runtime/engine"
)

// travelState says where the match is asked to go, and how it can come back.
type travelState struct {
	// request waits for the next frame.
	request *destination
	// options are those of the ServerTravel that opened this world.
	options map[string]any
	// lastGood is the experience to go back to if the current load fails.
	lastGood *destination
}

type destination struct {
	name string
	Travel
	mustTravel bool
	// isEdit marks the travel that a reload asks for. It has no way back, since the old code is gone.
	isEdit bool
}

// Travel holds the choices of a ServerTravel.
type Travel struct {
	// Options override the host's, for this world.
	Options map[string]any
	// Restart starts the GameInstance and LocalPlayer subsystems afresh.
	Restart bool
}

// SetExperience switches to another experience in the next frame, with the players connected.
// It travels if the map or the GameMode differs. If the new one does not validate, the old one stays.
func (d *Director) SetExperience(name string) error { return d.ask(destination{name: name}) }

// ServerTravel is SetExperience with a new world even where the old one would do.
func (d *Director) ServerTravel(name string, travel Travel) error {
	return d.ask(destination{name: name, Travel: travel, mustTravel: true})
}

// ask keeps only the last request of a frame.
func (d *Director) ask(to destination) error {
	if !d.isServer() {
		return errors.New("only the server can change the experience; ask through a Server RPC")
	}
	if d.travel.request == nil {
		d.engine.NextFrame(func() {
			to := *d.travel.request
			d.travel.request = nil
			if err := d.goTo(to); err != nil {
				d.reportFailure(to.name, err)
			}
		})
	}
	d.travel.request = &to
	return nil
}

// goTo returns an error only while nothing has changed yet.
func (d *Director) goTo(to destination) error {
	l, err := d.read(to)
	if err != nil {
		return err
	}
	if d.load.state == Loaded && !to.isEdit {
		d.travel.lastGood = &destination{name: d.Current().Name, Travel: Travel{Options: d.travel.options}}
	}
	if to.mustTravel || d.level.needsTravel(l) {
		err = d.open(l, to.Travel)
	} else if err = d.switchInPlace(l); err == nil {
		d.startLoad(d.load.number + 1)
	}
	if err != nil {
		d.fail(err)
	}
	return nil
}

func (d *Director) switchInPlace(l *level) error {
	d.unload(engine.RemovedFromWorld)
	d.travel.options = nil
	return d.adopt(l, false)
}

// follow makes a client load what the server is loading.
func (d *Director) follow(name string, load int) {
	if load == d.load.number || load == 0 {
		return
	}
	var err error
	if d.load.state != Unloaded || name != d.Current().Name {
		var l *level
		if l, err = d.readLevel(name, nil); err == nil {
			err = d.switchInPlace(l)
		}
	}
	if err != nil {
		d.fail(err)
		return
	}
	d.startLoad(load)
}

// fail undoes a load, and goes back to the last experience that worked.
func (d *Director) fail(err error) {
	name, back := d.Current().Name, d.travel.lastGood
	d.travel.lastGood = nil
	d.load.attempt++
	// The step that failed may still be on the stack.
	d.later(func() {
		d.unload(engine.RemovedFromWorld)
		if back == nil {
			d.broadcast("OnExperienceFailed", err.Error())
			d.config.Failed(err)
			return
		}
		d.reportFailure(name, err)
		back.mustTravel = d.manager == nil
		if err := d.goTo(*back); err != nil {
			d.config.Failed(err)
		}
	})
}
