package lua51

import (
	"fmt"
	"regexp"

	lua "github.com/yuin/gopher-lua"
)

// Holder names something through which a game holds memory, as in {"the field", "log", "Hero"}. Name and Of may be empty.
type Holder struct{ Kind, Name, Of string }

// From makes a holder the one that the next calls of Add and Reach count for. Only a VM's roots function calls it.
func (w *Walk) From(holder Holder) {
	if t := w.tree; t != nil {
		root, known := t.roots[holder]
		if !known {
			root = len(t.nodes)
			t.roots[holder] = root
			t.nodes = append(t.nodes, holderNode{parent: noParent})
		}
		t.current = root
	}
}

// holderTree notes the way by which a walk first reached each thing. The methods of a nil tree do nothing.
type holderTree struct {
	// nodes has each parent before its children.
	nodes []holderNode
	roots map[Holder]int
	// current is the node that the walk is at, and lastScanned the last that it took from its queue.
	current, lastScanned int
}

type holderNode struct {
	value  lua.LValue // nil for a Holder
	parent int
	bytes  int64
}

const noParent = -1

func newHolderTree() *holderTree { return &holderTree{roots: map[Holder]int{}, lastScanned: -1} }

func (t *holderTree) add(bytes int) {
	if t != nil {
		t.nodes[t.current].bytes += int64(bytes)
	}
}

func (t *holderTree) found(value lua.LValue) {
	if t != nil {
		t.nodes = append(t.nodes, holderNode{value: value, parent: t.current})
	}
}

// enterNext follows the walk's queue, which has the values of the nodes in their order.
func (t *holderTree) enterNext() {
	if t != nil {
		t.lastScanned++
		for t.nodes[t.lastScanned].value == nil {
			t.lastScanned++
		}
		t.current = t.lastScanned
	}
}

// LargestHolder says where the most memory is, in words such as "the local cache.paths of scripts/ai.lua", and
// how many bytes are there. Like Measure, it changes nothing that a script can see.
func (vm *VM) LargestHolder() (where string, bytes int64) {
	t := vm.walk(true).tree
	for i := len(t.nodes) - 1; i >= 0; i-- {
		if parent := t.nodes[i].parent; parent != noParent {
			t.nodes[parent].bytes += t.nodes[i].bytes
		}
	}
	var holder Holder
	root := -1
	for candidate, at := range t.roots {
		if root < 0 || t.nodes[at].bytes > t.nodes[root].bytes {
			holder, root = candidate, at
		}
	}
	at := root
	if child := t.mainChild(root); child >= 0 && t.nodes[child].value == lua.LValue(vm.Globals()) {
		if path, end := t.pathFrom(child); len(path) > 1 && path[0] == '.' {
			holder, at = Holder{Kind: "the global", Name: path[1:]}, end
		}
	} else if child >= 0 && holder.Name != "" {
		var path string
		path, at = t.pathFrom(child)
		holder.Name += path
	}
	return holder.String(), t.nodes[at].bytes
}

func (h Holder) String() string {
	text := h.Kind
	if h.Name != "" {
		text += " " + h.Name
	}
	if h.Of != "" {
		text += " of " + h.Of
	}
	return text
}

// mainChild returns the child that has most of a node's memory, or -1 if the memory is spread out.
func (t *holderTree) mainChild(parent int) int {
	for i := parent + 1; i < len(t.nodes); i++ {
		if t.nodes[i].parent == parent && t.nodes[i].bytes > t.nodes[parent].bytes/2 {
			return i
		}
	}
	return -1
}

// pathFrom follows the memory through tables and closures for a few steps, as in ".paths[3]".
func (t *holderTree) pathFrom(start int) (path string, end int) {
	const mostSteps = 4 // a linked list would go on for long
	end = start
	for range mostSteps {
		child := t.mainChild(end)
		if child < 0 {
			break
		}
		step := stepTo(t.nodes[end].value, t.nodes[child].value)
		if step == "" {
			break
		}
		path, end = path+step, child
	}
	return path, end
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w{0,39}$`)

// stepTo says how a script gets from one value to another, or returns "".
func stepTo(from, to lua.LValue) string {
	switch holder := from.(type) {
	case *lua.LFunction:
		for i, upvalue := range holder.Upvalues {
			if !holder.IsG && upvalue.Value() == to {
				return " (its upvalue " + holder.Proto.DbgUpvalues[i] + ")"
			}
		}
	case *lua.LTable:
		step := ""
		holder.ForEach(func(key, value lua.LValue) {
			if value == to {
				step = describeKey(key)
			}
		})
		return step
	}
	return ""
}

func describeKey(key lua.LValue) string {
	switch k := key.(type) {
	case lua.LNumber:
		return "[" + FormatNumber(float64(k)) + "]"
	case lua.LString:
		if plainName.MatchString(string(k)) {
			return "." + string(k)
		}
		return fmt.Sprintf("[%.40q]", string(k))
	}
	return "[a " + TypeName(key) + "]"
}
