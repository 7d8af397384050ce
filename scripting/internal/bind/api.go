// Package bind declares what scripts may call. A binding is declared once, with its documentation and
// its types; its Lua function, its argument errors, the editor's stubs and the reference all follow from that.
//
//	actor := bind.Class[*engine.Actor](topic, engine.ActorClass, "Stands in a world.")
//	actor.Method("HasTag", "Tells whether the actor has a tag.",
//		bind.Fn1(bind.String.Named("tag"), bind.Bool, (*engine.Actor).HasTag)).
//		Example(`if other:HasTag("Enemy") then other:Destroy() end`)
//
// A body is Do (no result), Try (an error), Fn (a result) or TryFn (both), with the count of its
// parameters. Its Go function gets the receiver first; that of a global function gets the Call.
package bind

import (
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// API is a set of topics. Once it is declared it does not change, and machines share it.
type API struct {
	Topics []*Topic
	// Installed is what a machine.Config takes.
	Installed machine.API
}

// Topic is one chapter of the reference, and one file of stubs.
type Topic struct {
	Title, Doc string
	Sections   []*Section

	api *API
}

// Topic adds a topic.
func (a *API) Topic(title, doc string) *Topic {
	t := &Topic{Title: title, Doc: doc, api: a}
	a.Topics = append(a.Topics, t)
	return t
}

// SectionRole says what the entries of a section are members of.
type SectionRole uint8

// The roles of sections.
const (
	Globals SectionRole = iota
	NamespaceSection
	ClassSection
	ValueSection
	// SingletonSection is a value that is a global of the same name.
	SingletonSection
)

// Section holds what one topic declares for one class, kind or namespace.
// The one that has a Doc introduces it, and the others add to it.
type Section struct {
	Role      SectionRole
	Name, Doc string
	Class     *engine.Class
	Entries   []*Entry
}

func (t *Topic) section(role SectionRole, name, doc string) *Section {
	for _, s := range t.Sections {
		if s.Role == role && s.Name == name && doc == "" {
			return s
		}
	}
	s := &Section{Role: role, Name: name, Doc: doc}
	t.Sections = append(t.Sections, s)
	return s
}

// EntryRole says what an entry declares.
type EntryRole uint8

// The roles of entries.
const (
	FunctionEntry EntryRole = iota
	MethodEntry
	FieldEntry
	SettingEntry
	EventEntry
	HookEntry
	OperatorEntry
)

// Entry is one declaration.
type Entry struct {
	Role      EntryRole
	Name, Doc string
	Sample    string
	Params    []Slot
	// Results holds the type of a field or a setting, too.
	Results  []Slot
	ReadOnly bool
	// Note is said after the Doc, and comes from the engine's own declaration: a default, for instance.
	Note string

	section *Section
	member  *machine.Member
}

func (s *Section) add(e *Entry) *Entry {
	for _, other := range s.Entries {
		if other.Name == e.Name && (other.Role == HookEntry) == (e.Role == HookEntry) {
			panic(fmt.Sprintf("bind: %s.%s is declared twice", s.Name, e.Name))
		}
	}
	e.section, s.Entries = s, append(s.Entries, e)
	return e
}

// Example adds a few lines of Lua to the entry's documentation. A test compiles them.
func (e *Entry) Example(code string) *Entry {
	e.Sample = code
	return e
}

// Returns documents the results of a hook, or of a function that waits.
func (e *Entry) Returns(results ...Slotted) *Entry {
	e.Results = slots(results)
	return e
}

// IgnoredWhenDestroyed makes a method of a class do nothing on a destroyed object, where it would be an error.
func (e *Entry) IgnoredWhenDestroyed() *Entry {
	e.member.Outlives = true
	return e
}

// title is the entry's name as an error message gives it.
func (e *Entry) title() string {
	if e.section.Role == NamespaceSection {
		return e.section.Name + "." + e.Name
	}
	if e.Role == OperatorEntry && e.Name == "call" {
		return "this " + e.section.Name
	}
	return e.Name
}

// Slot documents a parameter, a result or a field of a table.
type Slot struct {
	Name, Doc string
	// Type is written as the Lua language server reads it.
	Type     string
	MayBeNil bool
	// Tables are the tables of named fields that Type mentions.
	Tables []*Table
	// Asset is set if the value, or each of a list, names a file under assets/.
	Asset schema.AssetKind
}

// Slotted is a Type or a Param, where only its documentation is needed.
type Slotted interface{ slot() Slot }

func (s Slot) slot() Slot { return s }

func slots(items []Slotted) (all []Slot) {
	for _, item := range items {
		all = append(all, item.slot())
	}
	return all
}

// Table documents a table of named fields.
type Table struct {
	Name   string
	Fields []Slot
}
