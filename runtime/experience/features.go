package experience

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

// Features switched on in play, counting each call, stop here.
const maxExtraFeatures = 1024

// ActivateFeature switches a feature on, with those that it requires, on the server and its clients.
// It stays until DeactivateFeature has been called as often, or the experience ends.
// One that does not validate is an error, and changes nothing.
func (d *Director) ActivateFeature(name string) error {
	if len(d.extraFeatures) == maxExtraFeatures {
		return fmt.Errorf("features have been activated %d times more than they were deactivated", maxExtraFeatures)
	}
	return d.changeFeatures(append(slices.Clone(d.extraFeatures), gamefiles.DottedName(name)))
}

// DeactivateFeature undoes one ActivateFeature. A feature stays while another, or the experience, needs it.
func (d *Director) DeactivateFeature(name string) error {
	at := slices.Index(d.extraFeatures, gamefiles.DottedName(name))
	if at < 0 {
		return fmt.Errorf("feature %q was not switched on by ActivateFeature; one that the experience lists lasts as long as the experience", name)
	}
	return d.changeFeatures(slices.Delete(slices.Clone(d.extraFeatures), at, at+1))
}

// ActiveFeatures returns the names of the features that are on or coming on, dependencies first.
func (d *Director) ActiveFeatures() []string {
	if d.load.plan == nil {
		return nil
	}
	return slices.Clone(d.load.plan.features)
}

func (d *Director) changeFeatures(features []string) error {
	switch {
	case !d.isServer():
		return errors.New("only the server can switch a feature on or off; ask through a Server RPC")
	case d.load.state == Deactivating:
		return errors.New("the experience is being deactivated, which switches every feature off")
	}
	return d.useFeatures(features)
}

func (d *Director) useFeatures(features []string) error {
	next, err := d.resolver.plan(d.Current(), features)
	if err != nil {
		return err
	}
	before := d.extraFeatures
	d.extraFeatures = features
	d.publish()
	d.usePlan(next, func(err error) {
		if !d.isServer() {
			d.fail(err)
			return
		}
		d.reportFailure(d.Current().Name, err)
		if len(features) > len(before) && slices.Equal(d.extraFeatures, features) {
			// That plan validated a moment ago, and a reload would have replaced this callback.
			_ = d.useFeatures(before)
		}
	})
	return nil
}

// usePlan moves a running or a loading experience to another plan. Failed is for a step that fails after the load.
func (d *Director) usePlan(next *plan, failed func(error)) {
	if d.load.plan == nil {
		return // the load has yet to make its plan
	}
	d.load.plan = next
	for _, active := range d.runner.active {
		active.identifySpawned()
	}
	if d.load.state != Loaded {
		d.runStage()
		return
	}
	d.runner.converge(next.steps, func(err error) {
		if err != nil {
			failed(err)
		} else {
			d.broadcast("OnFeaturesChanged")
		}
	})
}
