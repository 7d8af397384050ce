package engine

import (
	"fmt"
	"strings"

	"github.com/gamehost/gamehost/runtime/schema"
)

// A warning names this many values, and counts the rest.
const maxNamedLosses = 5

// lossReport gathers the values that a migration lost into one warning for each property of each class.
type lossReport struct {
	byProperty map[lossKey]*propertyLosses
	inOrder    []*propertyLosses
}

type lossKey struct {
	class    *Class
	property *schema.Property
}

type propertyLosses struct {
	heading string
	named   []string
	count   int
}

func (r *lossReport) add(o *Object, old *schema.Layout, loss schema.Loss) {
	p := loss.Property
	key := lossKey{o.class, p}
	losses := r.byProperty[key]
	if losses == nil {
		losses = &propertyLosses{heading: fmt.Sprintf("%s.%s lost the values that no longer fit its type", o.class.name, p.Name)}
		if loss.Path == "" && old.Predecessor(p, o.Layout()).Type.Kind != p.Type.Kind {
			losses.heading = fmt.Sprintf("%s.%s is now a %s, so its live values were reset", o.class.name, p.Name, p.Type)
		}
		if r.byProperty == nil {
			r.byProperty = map[lossKey]*propertyLosses{}
		}
		r.byProperty[key] = losses
		r.inOrder = append(r.inOrder, losses)
	}
	losses.count++
	if len(losses.named) < maxNamedLosses {
		losses.named = append(losses.named, o.Name()+"."+loss.String())
	}
}

func (r *lossReport) warnings() (warnings []string) {
	for _, losses := range r.inOrder {
		warning := losses.heading + ": " + strings.Join(losses.named, "; ")
		if more := losses.count - len(losses.named); more > 0 {
			warning += fmt.Sprintf("; and %d more", more)
		}
		warnings = append(warnings, warning)
	}
	return warnings
}
