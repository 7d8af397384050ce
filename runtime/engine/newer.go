package engine

import (
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/released"
	"github.com/gamehost/gamehost/runtime/schema"
)

// newerMembers keeps what a built-in class gained after its first release apart from a subclass's own
// members of the same names, which may be older. See "New names" in docs/architecture.md.
type newerMembers struct {
	// addedBy gives the built-in class of each newer property, RPC and event.
	addedBy map[string]*Class
	// hiddenEvents are the newer events that a subclass declares too. The engine does not broadcast them.
	hiddenEvents []string
}

// extend returns the newerMembers of the subclass c.
func (n newerMembers) extend(c *Class, spec ClassSpec) newerMembers {
	for _, event := range spec.Events {
		if n.addedBy[event] != nil {
			n.hiddenEvents = append(slices.Clip(n.hiddenEvents), event)
		}
	}
	if spec.Module != "" {
		return n
	}
	added := map[string]*Class{}
	for _, name := range declaredNames(spec) {
		if released.IsNewerMember(c.name, name) {
			added[name] = c
		}
	}
	if len(added) > 0 {
		maps.Copy(added, n.addedBy)
		n.addedBy = added
	}
	return n
}

// isHiddenNewer reports whether p is a newer property whose name a subclass has taken. OnRep_X and
// OnChanged_X are then about the subclass's X alone.
func (s *shape) isHiddenNewer(p *schema.Property) bool {
	builtIn := s.newer.addedBy[p.Name]
	return builtIn != nil && p.Index < len(builtIn.layout.Properties) && s.layout.Property(p.Name) != p
}

// hidesNewerRPC reports whether rpc is a newer one, and a subclass has a method of its name.
func (s *shape) hidesNewerRPC(rpc *schema.RPC) bool {
	builtIn := s.newer.addedBy[rpc.Name]
	return builtIn != nil && builtIn.layout.RPC(rpc.Name) == rpc && builtIn.methods[rpc.Name] != s.methods[rpc.Name]
}

// codeOf returns what runs for an RPC. A newer one runs the built-in code.
func (s *shape) codeOf(rpc *schema.RPC) []Method {
	if s.hidesNewerRPC(rpc) {
		return s.newer.addedBy[rpc.Name].chains[rpc.Name]
	}
	return s.chains[rpc.Name]
}
