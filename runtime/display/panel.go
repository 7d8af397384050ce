package display

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// The ranks of a panel's children: those of its Children, then its entries, and then those that a script added.
const (
	firstDeclaredRank = -maxAllWidgets
	addedRank         = maxAllWidgets + 1
)

type panelState struct {
	// children is never changed in place, so that a hook may add and remove while it is walked.
	children []*Widget
	// declared holds the children that came from the Children setting, by the keys of their specs.
	declared map[string]*Widget
	entries  []*Widget
}

// WidgetChildren is the value of a panel's Children setting.
type WidgetChildren struct {
	specs []WidgetSpec
	// digest stands for the keys of the specs, and stays short however deep they nest.
	digest string
}

// NewWidgetChildren takes specs that each have a Name, and have passed ValidateAsChild.
func NewWidgetChildren(specs []WidgetSpec) WidgetChildren {
	hash := sha256.New()
	for _, spec := range specs {
		hash.Write([]byte(spec.key()))
	}
	return WidgetChildren{specs, string(hash.Sum(nil))}
}

var childrenSetting = engine.Setting{Name: "Children", Default: WidgetChildren{}, Check: func(value any) (any, error) {
	children, ok := value.(WidgetChildren)
	if !ok {
		return nil, errors.New("give them in the panel's class, as in Children = { Title = TextWidget }; in play, call AddWidget")
	}
	return children, nil
}}

// reloadedPanel is a *Widget. PanelWidgetClass cannot name that method itself, since the method reads the class.
type reloadedPanel interface {
	engine.Instance
	followReload()
}

func (w *Widget) followReload() {
	if err := w.matchDeclaredChildren(); err != nil {
		w.Engine().Report(&w.Object, "Children", err)
	}
}

// matchDeclaredChildren makes what the Children setting lists. A child whose entry there is unchanged stays as it is.
func (w *Widget) matchDeclaredChildren() error {
	children, _ := w.Setting("Children").(WidgetChildren)
	specs := children.specs
	keys := make([]string, len(specs))
	for i, spec := range specs {
		keys[i] = spec.key()
	}
	before := w.panel.declared
	for _, child := range slices.Backward(w.panel.children) {
		if child.rank < 0 && !slices.ContainsFunc(keys, func(key string) bool { return before[key] == child }) {
			child.Remove()
		}
	}
	w.panel.declared = map[string]*Widget{}
	for i, spec := range specs {
		child := before[keys[i]]
		if child == nil || child.removing {
			var err error
			if child, err = w.layer.add(spec, placement{parent: w, rank: firstDeclaredRank + i}); err != nil {
				return err
			}
		}
		child.rank = firstDeclaredRank + i
		w.panel.declared[keys[i]] = child
	}
	return nil
}

// AddWidget puts a widget in a panel, and runs its OnAdded. It ends with the panel.
func (w *Widget) AddWidget(spec WidgetSpec) (*Widget, error) {
	if err := spec.ValidateAsChild(); err != nil {
		return nil, err
	}
	return w.layer.add(spec, placement{parent: w, rank: addedRank})
}

// Parent returns the panel that the widget is in, or nil.
func (w *Widget) Parent() *Widget { return w.parent }

// Children returns the widgets of a panel, in the order in which they were added. Do not change the slice.
func (w *Widget) Children() []*Widget { return w.panel.children }

// FindWidget returns the widget of that name in a panel, or in a panel within it, or nil.
func (w *Widget) FindWidget(name string) *Widget { return findNested(w.panel.children, name) }

// SetListItems gives a panel one widget of its EntryClass for each item. It keeps the widgets that it has.
func (w *Widget) SetListItems(items []any) error {
	class, _ := w.Setting("EntryClass").(*engine.Class)
	if class == nil {
		return fmt.Errorf("%s has no EntryClass, which is the class of the widget to make for each item", w.Name())
	}
	if len(items) > maxListItems {
		return fmt.Errorf("a panel may list %d items, and this is %d; show a page of them at a time", maxListItems, len(items))
	}
	// An entry's OnAdded or OnRemoved may set the list again, so each step reads it afresh.
	for len(w.panel.entries) > len(items) {
		last := len(w.panel.entries) - 1
		entry := w.panel.entries[last]
		w.panel.entries = w.panel.entries[:last]
		if entry != nil {
			entry.Remove()
		}
	}
	for i, item := range items {
		if entry := w.Entry(i + 1); entry != nil && entry.Class() == class {
			entry.item = item
		} else if err := w.makeEntry(class, i+1, item); err != nil {
			return err
		}
	}
	return nil
}

func (w *Widget) makeEntry(class *engine.Class, index int, item any) error {
	spec := WidgetSpec{Class: class}
	if err := spec.ValidateAsChild(); err != nil {
		return fmt.Errorf("the EntryClass of %s: %w", w.Name(), err)
	}
	if old := w.Entry(index); old != nil {
		old.Remove()
	}
	_, err := w.layer.add(spec, placement{parent: w, rank: index, index: index, item: item})
	return err
}

func (p *panelState) adopt(child *Widget) {
	p.children = append(p.children, child)
	for len(p.entries) < child.index {
		p.entries = append(p.entries, nil)
	}
	if child.index > 0 {
		p.entries[child.index-1] = child
	}
}

// Entry returns the widget for an item of a panel's list, or nil. Items count from 1.
func (w *Widget) Entry(index int) *Widget {
	if index < 1 || index > len(w.panel.entries) {
		return nil
	}
	if entry := w.panel.entries[index-1]; entry != nil && !entry.removing {
		return entry
	}
	return nil
}

// ListItem returns the item of the entry that the widget is, or is in, and its place in the list. Outside a list that is 0.
func (w *Widget) ListItem() (item any, index int) {
	for ; w != nil; w = w.parent {
		if w.index > 0 {
			return w.item, w.index
		}
	}
	return nil, 0
}
