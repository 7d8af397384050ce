package codec

import "github.com/gamehost/gamehost/runtime/schema"

// A patch walks the old collection from its start. Each edit is Small(elements to keep first)
// and its kind; what is left after the last edit is kept. A Map is walked in the order of its keys.
const (
	editEnd    = iota
	editDelete // Small(count - 1)
	editInsert // a Map's key, then the value
	editChange // a patch if the element is a collection, else the value

	editBits = 2
)

// How far a List's patch looks for the place where old and new agree again.
const lookAhead = 16

// Patch writes what turns one detached collection of type t into another.
func (e *Encoder) Patch(t *schema.Type, from, to schema.Value) {
	p := patcher{e: e, t: t, from: from.Collection(), to: to.Collection()}
	p.fromEnd, p.toEnd = p.from.Len(), p.to.Len()
	for t.Kind == schema.KindList && min(p.fromEnd, p.toEnd) > 0 && p.same(p.fromEnd-1, p.toEnd-1) {
		p.fromEnd, p.toEnd = p.fromEnd-1, p.toEnd-1
	}
	for p.i < p.fromEnd || p.j < p.toEnd {
		switch {
		case p.j == p.toEnd:
			p.delete(p.fromEnd - p.i)
		case p.i == p.fromEnd:
			p.insert(1)
		case t.Kind == schema.KindMap && !p.from.KeyAt(p.i).Equal(p.to.KeyAt(p.j)):
			if _, stays := p.to.Find(p.from.KeyAt(p.i)); stays {
				p.insert(1)
			} else {
				p.delete(1)
			}
		case p.same(p.i, p.j):
			p.i, p.j, p.kept = p.i+1, p.j+1, p.kept+1
		case t.Kind != schema.KindList || !p.realign():
			p.change()
		}
	}
	e.Bits(editEnd, editBits)
}

type patcher struct {
	e              *Encoder
	t              *schema.Type
	from, to       *schema.Collection
	i, j           int
	fromEnd, toEnd int
	kept           int
}

func (p *patcher) same(i, j int) bool { return p.from.At(i).Equal(p.to.At(j)) }

// agree asks for two equal elements in a row, since one is often chance.
func (p *patcher) agree(i, j int) bool {
	return i < p.fromEnd && j < p.toEnd && p.same(i, j) && (i+1 == p.fromEnd || j+1 == p.toEnd || p.same(i+1, j+1))
}

// realign deletes or inserts, if that brings the two lists into step.
func (p *patcher) realign() bool {
	if p.agree(p.i+1, p.j+1) {
		return false
	}
	for n := 1; n <= lookAhead; n++ {
		if p.agree(p.i+n, p.j) {
			p.delete(n)
			return true
		}
		if p.agree(p.i, p.j+n) {
			p.insert(n)
			return true
		}
	}
	return false
}

func (p *patcher) begin(edit uint64) {
	p.e.Bits(edit, editBits)
	p.e.Small(p.kept)
	p.kept = 0
}

func (p *patcher) delete(count int) {
	p.begin(editDelete)
	p.e.Small(count - 1)
	p.i += count
}

func (p *patcher) insert(count int) {
	for range count {
		p.begin(editInsert)
		if p.t.Kind == schema.KindMap {
			p.e.Value(p.t.Key, p.to.KeyAt(p.j))
		}
		p.e.Value(p.t.Of, p.to.At(p.j))
		p.j++
	}
}

func (p *patcher) change() {
	p.begin(editChange)
	if t := elementType(p.t, p.i); t.Kind.IsCollection() {
		p.e.Patch(t, p.from.At(p.i), p.to.At(p.j))
	} else {
		p.e.Value(t, p.to.At(p.j))
	}
	p.i, p.j = p.i+1, p.j+1
}

// Patch reads a patch, and returns what it makes of a detached collection of type t.
func (d *Decoder) Patch(t *schema.Type, old schema.Value) schema.Value {
	from := old.Collection()
	d.Allowance -= 1 + from.Len()/16 // Copying an element costs far less than reading one.
	if d.Allowance < 0 {
		d.Failf("a message changes too many values")
		return old
	}
	entries := make([]schema.Entry, 0, from.Len())
	at := 0
	keep := func(count int) {
		for ; count > 0; count, at = count-1, at+1 {
			entries = append(entries, schema.Entry{Key: from.KeyAt(at), Value: from.At(at)})
		}
	}
	for edit := d.Bits(editBits); edit != editEnd; edit = d.Bits(editBits) {
		keep(d.Small(from.Len() - at))
		switch {
		case edit != editChange && t.Kind == schema.KindStruct, edit != editInsert && at == from.Len():
			d.Failf("a patch does not fit its %s", t.Kind)
		case edit == editDelete:
			at += 1 + d.Small(from.Len()-at-1)
		case edit == editInsert && t.Kind == schema.KindMap:
			entries = append(entries, schema.Entry{Key: d.Value(t.Key), Value: d.Value(t.Of)})
		case edit == editInsert:
			entries = append(entries, schema.Entry{Value: d.Value(t.Of)})
		default:
			keep(1)
			if element, last := elementType(t, at-1), &entries[len(entries)-1]; element.Kind.IsCollection() {
				last.Value = d.Patch(element, last.Value)
			} else {
				last.Value = d.Value(element)
			}
		}
	}
	keep(from.Len() - at)
	if t.Kind != schema.KindStruct && len(entries) > t.Limit() {
		d.Failf("a patch makes a %s longer than its limit of %d", t.Kind, t.Limit())
	}
	if d.Err() != nil {
		return old
	}
	if t.Kind == schema.KindMap {
		return schema.Map(entries...)
	}
	items := make([]schema.Value, len(entries))
	for i, entry := range entries {
		items[i] = entry.Value
	}
	return schema.List(items...)
}
