package experience

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// level is the part of an experience that is read before its world exists.
type level struct {
	definition *Definition
	// mode is nil on a client.
	mode    *engine.Class
	mapName string
	actors  []engine.ActorSpec
	// actorIDs has the PlacementID of each of actors.
	actorIDs   []string
	subsystems []*engine.Class
	options    map[string]any
}

// needsTravel reports whether other cannot be played in l's world.
func (l *level) needsTravel(other *level) bool {
	return l.mode != other.mode || l.mapName != other.mapName
}

func (d *Director) readLevel(name string, extraOptions map[string]any) (*level, error) {
	def, err := d.resolver.source.Experience(name)
	if err != nil {
		return nil, err
	}
	l := &level{definition: def}
	if d.isServer() {
		if l.mode, err = d.resolver.Class(def.GameMode, gameplay.GameModeClass); err != nil {
			return nil, err
		}
		if l.mode == nil {
			l.mode = gameplay.GameModeClass
		}
		if l.options, err = mergeOptions(def.Options, d.config.Options, extraOptions); err != nil {
			return nil, At(def.Where, err)
		}
	}
	var placements []Placement
	if def.Map.Module != "" {
		if l.mapName, placements, err = d.resolver.source.Map(name, def.Map.Module); err != nil {
			return nil, At(def.Map.Where, err)
		}
	}
	for i, placement := range slices.Concat(placements, def.Actors) {
		specs, err := d.resolver.actors([]Placement{placement})
		if err != nil {
			return nil, err
		}
		if len(specs) == 0 {
			continue // its class is the server's own
		}
		id := placement.LevelID
		if id == "" && i >= len(placements) {
			id = experienceListing(def).id(i - len(placements))
		}
		l.actors, l.actorIDs = append(l.actors, specs[0]), append(l.actorIDs, id)
	}
	l.subsystems, err = d.resolver.subsystems(def.Subsystems)
	return l, err
}

// plan is the rest of an experience, resolved and checked, so that only a script can fail once it runs.
type plan struct {
	pawnData *gameplay.PawnData
	// features has dependencies first.
	features []string
	// steps has the features' first, then the experience's own and its sets'.
	steps        []plannedStep
	featureSteps int
}

type plannedStep struct {
	Step
	// identity is equal in two plans for a step that need not run again.
	identity string
	// listing is that of the first actor that the step places.
	listing listing
}

// A chain of requirements longer than this is a mistake.
const maxFeatureDepth = 64

type planner struct {
	plan
	resolver *Resolver
	visiting []string
	seen     map[string]int
}

// plan resolves def, and also the features that were switched on in play.
func (r *Resolver) plan(def *Definition, extraFeatures []string) (*plan, error) {
	p := &planner{resolver: r, seen: map[string]int{}}
	var err error
	if p.pawnData, err = r.pawnData(def.PawnData); err != nil {
		return nil, err
	}
	type actionList struct {
		actions []Action
		next    *listing
	}
	own := experienceListing(def)
	own.index = len(def.Actors)
	features, lists := slices.Clone(def.Features), []actionList{{def.Actions, &own}}
	for _, ref := range def.ActionSets {
		set, found, err := Resolve[*ActionSet](r, ref, "an ActionSet")
		if err != nil {
			return nil, err
		}
		if !found {
			continue
		}
		list := actionList{set.Actions, &own}
		if ref.Module != "" {
			list.next = new(r.moduleListing(ref.Module))
		}
		features, lists = append(features, set.Features...), append(lists, list)
	}
	for _, name := range extraFeatures {
		features = append(features, Ref{Module: name})
	}
	for _, ref := range features {
		if err := p.addFeature(ref); err != nil {
			return nil, err
		}
	}
	p.featureSteps = len(p.steps)
	for _, list := range lists {
		if err := p.addActions("", list.actions, list.next); err != nil {
			return &p.plan, err
		}
	}
	return &p.plan, nil
}

func (p *planner) addFeature(ref Ref) error {
	name := ref.Module
	if name == "" {
		return At(ref.Where, fmt.Errorf("a feature is given by the name of its module, as in Features = { %q }", "arena.pickups"))
	}
	if slices.Contains(p.features, name) {
		return nil
	}
	if at := slices.Index(p.visiting, name); at >= 0 {
		return At(ref.Where, fmt.Errorf("features require each other in a cycle: %s -> %s; move what they share into a third feature",
			strings.Join(p.visiting[at:], " -> "), name))
	}
	if len(p.visiting) == maxFeatureDepth {
		return At(ref.Where, fmt.Errorf("features require each other more than %d deep", maxFeatureDepth))
	}
	feature, found, err := Resolve[*Feature](p.resolver, ref, "a Feature")
	if !found {
		return err
	}
	p.visiting = append(p.visiting, name)
	for _, required := range feature.Requires {
		if err := p.addFeature(required); err != nil {
			return err
		}
	}
	p.visiting = p.visiting[:len(p.visiting)-1]
	p.features = append(p.features, name)
	return p.addActions(name, feature.Actions, new(p.resolver.moduleListing(name)))
}

// addActions moves next past the actors that the actions place.
func (p *planner) addActions(feature string, actions []Action, next *listing) error {
	for _, action := range actions {
		step, err := action.Resolve(p.resolver)
		if err != nil {
			return err
		}
		if step.Run != nil {
			identity := feature + "\x00" + step.Key
			p.seen[identity]++
			p.steps = append(p.steps, plannedStep{step, identity + "\x00" + strconv.Itoa(p.seen[identity]), *next})
		}
		next.index += len(placementsOf(action))
	}
	return nil
}
