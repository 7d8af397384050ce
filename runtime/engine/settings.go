package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Dormancy says when a server may stop considering an actor for sending.
type Dormancy uint8

// The dormancies.
const (
	Awake Dormancy = iota
	NeverDormant
	DormantAll
	DormantPartial
	InitiallyDormant
)

var dormancyNames = []string{"Awake", "Never", "DormantAll", "DormantPartial", "Initial"}

func (d Dormancy) String() string { return dormancyNames[d] }

// Settings tell the engine how to treat an object. They do not replicate.
// An instance shares those of its class until one is set on it.
type Settings struct {
	Replicates           bool
	ReplicateMovement    bool
	AlwaysRelevant       bool
	OnlyRelevantToOwner  bool
	NetUseOwnerRelevancy bool
	NetCullDistance      float64
	// NetUpdateFrequency is the most updates a second. Zero sends in every frame with a change.
	NetUpdateFrequency float64
	NetPriority        float64
	NetDormancy        Dormancy
	TickGroup          TickGroup
	TickInterval       float64
	// LifeSpan is the seconds from BeginPlay to the actor's end. Zero is for ever.
	LifeSpan float64
	Tags     []string

	// chosen holds every setting that is not at its declared default.
	chosen map[string]any
}

// Setting declares a value that a class or a spawn may set, and that is not a property.
type Setting struct {
	Name    string
	Default any
	// Check returns the value as it is to be kept, or what is wrong with it.
	Check func(value any) (any, error)
	// Base, for a setting that names a class, is what that class must extend.
	Base *Class

	apply func(s *Settings, checked any)
}

// ClassSetting declares a setting that holds a subclass of base. If optional, it takes false for none.
func ClassSetting(name string, base, initial *Class, optional bool) Setting {
	return Setting{Name: name, Default: initial, Base: base, Check: func(value any) (any, error) {
		if value == false && optional {
			return false, nil
		}
		class, _ := value.(*Class)
		return class, class.Require(base)
	}}
}

// BoolSetting declares a setting that holds true or false.
func BoolSetting(name string, initial bool) Setting {
	return Setting{Name: name, Default: initial, Check: func(value any) (any, error) {
		v, err := (&schema.Type{Kind: schema.KindBool}).Check(ValueOf(value))
		return v.Bool(), err
	}}
}

// NumberSetting declares a setting that holds a float64 that is not negative.
func NumberSetting(name string, initial float64) Setting {
	return Setting{Name: name, Default: initial, Check: func(value any) (any, error) {
		v, err := (&schema.Type{Kind: schema.KindFloat}).Check(ValueOf(value))
		if err == nil && v.Float() < 0 {
			err = fmt.Errorf("expected a number that is not negative, got %s", v)
		}
		return v.Float(), err
	}}
}

// NamesSetting declares a setting that holds a []string, which starts empty.
func NamesSetting(name string) Setting {
	namesType := &schema.Type{Kind: schema.KindList, Of: &schema.Type{Kind: schema.KindString}}
	return Setting{Name: name, Default: []string(nil), Check: func(value any) (any, error) {
		list, err := namesType.Check(ValueOf(value))
		var names []string
		for i := 0; err == nil && i < list.Collection().Len(); i++ {
			names = append(names, list.Collection().At(i).Text())
		}
		return names, err
	}}
}

func choiceSetting(name string, choices []string, apply func(*Settings, int)) Setting {
	return Setting{
		Name: name, Default: choices[0],
		Check: func(value any) (any, error) {
			v, err := (&schema.Type{Kind: schema.KindEnum, Values: choices}).Check(ValueOf(value))
			return v.Text(), err
		},
		apply: func(s *Settings, checked any) { apply(s, slices.Index(choices, checked.(string))) },
	}
}

func field[T any](setting Setting, of func(*Settings) *T) Setting {
	setting.apply = func(s *Settings, checked any) { *of(s) = checked.(T) }
	return setting
}

var replicatesSetting = field(BoolSetting("Replicates", false), func(s *Settings) *bool { return &s.Replicates })

var tickSettings = []Setting{
	choiceSetting("TickGroup", tickGroupNames, func(s *Settings, i int) { s.TickGroup = TickGroup(i) }),
	field(NumberSetting("TickInterval", 0), func(s *Settings) *float64 { return &s.TickInterval }),
}

var actorSettings = []Setting{
	replicatesSetting,
	field(BoolSetting("ReplicateMovement", true), func(s *Settings) *bool { return &s.ReplicateMovement }),
	field(BoolSetting("AlwaysRelevant", false), func(s *Settings) *bool { return &s.AlwaysRelevant }),
	field(BoolSetting("OnlyRelevantToOwner", false), func(s *Settings) *bool { return &s.OnlyRelevantToOwner }),
	field(BoolSetting("NetUseOwnerRelevancy", false), func(s *Settings) *bool { return &s.NetUseOwnerRelevancy }),
	field(NumberSetting("NetCullDistance", 150), func(s *Settings) *float64 { return &s.NetCullDistance }),
	field(NumberSetting("NetUpdateFrequency", 0), func(s *Settings) *float64 { return &s.NetUpdateFrequency }),
	field(NumberSetting("NetPriority", 1), func(s *Settings) *float64 { return &s.NetPriority }),
	choiceSetting("NetDormancy", dormancyNames, func(s *Settings, i int) { s.NetDormancy = Dormancy(i) }),
	field(NumberSetting("LifeSpan", 0), func(s *Settings) *float64 { return &s.LifeSpan }),
	field(Setting{Name: "Tags", Default: []string(nil), Check: checkTags}, func(s *Settings) *[]string { return &s.Tags }),
}

func checkTags(value any) (any, error) {
	list, err := (&schema.Type{Kind: schema.KindList, Of: &schema.Type{Kind: schema.KindString}}).Check(ValueOf(value))
	if err != nil {
		return nil, err
	}
	names := make([]string, list.Collection().Len())
	for i := range names {
		names[i] = list.Collection().At(i).Text()
	}
	return names, nil
}

func (s *Settings) choose(setting Setting, checked any) {
	s.chosen[setting.Name] = checked
	if setting.apply != nil {
		setting.apply(s, checked)
	}
}

func (s *Settings) clone() Settings {
	twin := *s
	twin.chosen = make(map[string]any, len(s.chosen)+1)
	maps.Copy(twin.chosen, s.chosen)
	return twin
}

// defineSettings takes the settings out of the spec's values, and returns the rest as property defaults.
func (s *shape) defineSettings(parent *shape) (map[string]schema.Value, error) {
	s.settings, s.known = parent.settings.clone(), parent.known
	if len(s.spec.Settings) > 0 {
		s.known = maps.Clone(parent.known)
	}
	for _, setting := range s.spec.Settings {
		s.known[setting.Name] = setting
		if setting.apply != nil {
			setting.apply(&s.settings, setting.Default)
		}
	}
	if s.declaresReplication() {
		if _, can := s.known["Replicates"]; !can {
			return nil, fmt.Errorf("only actors and components replicate, so a subclass of %s can have no RPCs or replicated properties", s.native.name)
		}
		s.settings.choose(replicatesSetting, true)
	}
	s.followsActor = s.spec.FollowsActor || parent.followsActor && !s.declaresReplication()
	var inherited []string
	if parent.layout != nil && len(s.spec.Values) > 0 {
		inherited = parent.layout.PropertyNames()
	}
	defaults := map[string]schema.Value{}
	for _, name := range sortedNames(s.spec.Values) {
		setting, isSetting := s.known[name]
		switch value := s.spec.Values[name]; {
		case slices.Contains(inherited, name):
			defaults[name] = ValueOf(value)
		case isSetting:
			checked, err := setting.Check(value)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			s.settings.choose(setting, checked)
		default:
			hint := suggest.Hint(name, slices.Concat(inherited, sortedNames(s.known), []string{"Properties", "RPCs", "Events", "Components", "ServerScript"}))
			if hint == "" {
				hint = "; declare a new property under Properties"
			}
			return nil, fmt.Errorf("%q is neither a setting nor an inherited property%s", name, hint)
		}
	}
	return defaults, nil
}

func (s *shape) declaresReplication() bool {
	return len(s.spec.RPCs) > 0 ||
		slices.ContainsFunc(s.spec.Properties, func(p schema.Property) bool { return p.Replicate != schema.NotReplicated }) ||
		slices.ContainsFunc(s.spec.Components, func(c ComponentSpec) bool {
			return c.Class != nil && c.Class.settings.Replicates && !c.Class.followsActor
		})
}

// Setting returns the declaration of a setting that the class understands.
func (c *Class) Setting(name string) (Setting, bool) {
	setting, found := c.known[name]
	return setting, found
}

// SettingValue returns the class's value of a setting, or nil if it has none of that name.
func (c *Class) SettingValue(name string) any {
	if value, found := c.settings.chosen[name]; found {
		return value
	}
	return c.known[name].Default
}

// SettingNames returns the names of the settings that the class understands, in alphabetical order.
func (c *Class) SettingNames() []string { return sortedNames(c.known) }

// Settings returns the object's settings. Change them through SetSetting.
func (o *Object) Settings() *Settings {
	if o.hasUnwrittenTags {
		o.writeTags()
	}
	return o.settings
}

// Setting returns the value of a setting, or nil if the class has none of that name.
func (o *Object) Setting(name string) any {
	if value, found := o.Settings().chosen[name]; found {
		return value
	}
	return o.shape.known[name].Default
}

// SetSetting changes a setting for this object alone.
func (o *Object) SetSetting(name string, value any) error {
	setting, found := o.shape.known[name]
	if !found {
		return o.class.errNoValue(name)
	}
	checked, err := setting.Check(value)
	if err != nil {
		return fmt.Errorf("%s.%s: %w", o.class.name, name, err)
	}
	x := o.extra()
	if x.ownSettings == nil {
		x.ownSettings = map[string]any{}
	}
	x.ownSettings[name] = checked
	if name == "Tags" {
		x.tags = nil
		o.hasUnwrittenTags = false
	}
	o.refreshSettings()
	if name == "LifeSpan" && o.actor != nil && o.hasBegunPlay {
		o.actor.startLifeSpan()
	}
	return nil
}

// refreshSettings lays the object's own settings over its class's, and acts on the result.
func (o *Object) refreshSettings() {
	if o.hasUnwrittenTags {
		o.writeTags()
	}
	o.settings = &o.shape.settings
	if o.extras != nil && o.extras.ownSettings != nil {
		own := o.settings.clone()
		for name, checked := range o.extras.ownSettings {
			if setting, found := o.shape.known[name]; found {
				own.choose(setting, checked)
			}
		}
		o.settings = &own
	}
	o.refreshTick()
	if o.actor != nil {
		o.unmarkQuietRow()
		o.actor.refreshNetworked()
		o.actor.tellDriver(SettingsChanged)
	} else if o.component != nil {
		o.component.refreshNetworked()
	}
}
