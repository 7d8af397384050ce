package experience

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Manager is the component of the GameState through which scripts reach the Director,
// and through which a server tells its clients what to load.
type Manager struct {
	engine.Component
}

// ManagerClass is the class of the GameState's ExperienceManager.
var ManagerClass *engine.Class

var managerName, managerLoad, managerFeatures *schema.Property

func init() {
	text := &schema.Type{Kind: schema.KindString}
	follow := engine.Notify(func(m *Manager) {
		// The whole update is in place by the next frame, and no replication is on the stack.
		m.Engine().NextFrame(m.followServer)
	})
	ManagerClass = engine.MustClass(engine.ClassSpec{
		Name: "ExperienceManager", Parent: engine.ComponentClass, New: func() engine.Instance { return new(Manager) },
		Properties: []schema.Property{
			{Name: "ServerExperience", Type: text, Replicate: schema.All, ReadOnly: "call SetExperience"},
			{Name: "ServerLoad", Type: &schema.Type{Kind: schema.KindInt}, Replicate: schema.All, ReadOnly: "call SetExperience"},
			{Name: "ServerFeatures", Type: &schema.Type{Kind: schema.KindList, Of: text, MaxLength: maxExtraFeatures},
				Replicate: schema.All, ReadOnly: "call ActivateFeature"},
		},
		Events: []string{"OnLoadStateChanged", "OnExperienceFailed", "OnFeaturesChanged"},
		Always: map[string]engine.Method{
			"Construct": engine.Notify(func(m *Manager) {
				if d := m.Director(); d != nil && d.manager == nil {
					d.manager = m
					m.MarkEssential()
				}
			}),
			"OnRep_ServerLoad":     follow,
			"OnRep_ServerFeatures": follow,
		},
	})
	layout := ManagerClass.Layout()
	managerName, managerLoad = layout.Property("ServerExperience"), layout.Property("ServerLoad")
	managerFeatures = layout.Property("ServerFeatures")
}

// Director returns the director of the manager's world.
func (m *Manager) Director() *Director { return DirectorOf(m.World()) }

func (d *Director) publish() {
	if m := d.manager; m != nil && d.isServer() {
		m.Store(managerName, d.Current().Name)
		m.Store(managerLoad, d.load.number)
		m.Store(managerFeatures, d.extraFeatures)
	}
}

func (m *Manager) followServer() {
	d := m.Director()
	if d == nil || d.manager != m {
		return
	}
	d.follow(m.Read(managerName).Text(), m.Read(managerLoad).Int())
	list := m.Read(managerFeatures).Collection()
	features := make([]string, list.Len())
	for i := range features {
		features[i] = list.At(i).Text()
	}
	if !slices.Equal(features, d.extraFeatures) {
		if err := d.useFeatures(features); err != nil {
			d.fail(err)
		}
	}
}
