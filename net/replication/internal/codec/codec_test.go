package codec

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/runtime/schema"
)

var (
	intType  = &schema.Type{Kind: schema.KindInt}
	listType = &schema.Type{Kind: schema.KindList, Of: intType}
	deckType = &schema.Type{Kind: schema.KindMap, Key: intType, Of: &schema.Type{Kind: schema.KindStruct, Fields: []schema.Field{
		{Name: "Marks", Type: listType},
		{Name: "Suit", Type: &schema.Type{Kind: schema.KindEnum, Values: []string{"Red", "Black"}}},
	}}}
)

func decoderOf(w *bitio.Writer) *Decoder {
	return &Decoder{Reader: bitio.NewReader(w.Bytes(nil)), Allowance: 1 << 16}
}

func listOf(numbers []int) schema.Value {
	items := make([]schema.Value, len(numbers))
	for i, n := range numbers {
		items[i] = schema.Int(n)
	}
	return schema.List(items...)
}

func randomDeck(random *rand.Rand) schema.Value {
	var entries []schema.Entry
	for range random.IntN(6) {
		marks := make([]int, random.IntN(12))
		for i := range marks {
			marks[i] = random.IntN(3)
		}
		card := schema.List(listOf(marks), schema.String([]string{"Red", "Black"}[random.IntN(2)]))
		entries = append(entries, schema.Entry{Key: schema.Int(random.IntN(6) - 2), Value: card})
	}
	return schema.Map(entries...)
}

func TestAPatchTurnsAnyCollectionIntoAnyOther(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		from, to := randomDeck(random), randomDeck(random)
		var e Encoder
		e.Patch(deckType, from, to)
		if d := decoderOf(&e.Writer); !d.Patch(deckType, from).Equal(to) || d.Err() != nil || d.More() {
			t.Fatalf("seed %d: the patch gave another value (error: %v)", seed, d.Err())
		}
	}
}

func TestScatteredEditsOfALongListMakeAShortPatch(t *testing.T) {
	from := rand.New(rand.NewPCG(1, 1)).Perm(5000)
	to := append(slices.Insert(slices.Clone(from[1:]), 2000, -1), -2)
	to[4000] = -3
	var e Encoder
	if e.Patch(listType, listOf(from), listOf(to)); e.Len() > 20*8 {
		t.Fatalf("four edits took %d bits", e.Len())
	}
}

func TestANearRecordServesEachEarlierPose(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		poses := make([]Pose, Window+1)
		axes, stride := 1+random.IntN(6), int64(1)<<random.IntN(20)
		for axis := range axes {
			start := random.Int64N(1<<30) - 1<<29
			for i := range poses {
				poses[i][axis] = start + random.Int64N(stride+1)
			}
		}
		sent, got := Record{Age: Window}, Record{}
		sent.SetNear(&poses[0], poses[1:])
		var w bitio.Writer
		sent.Write(&w, bitio.Block{})
		d := decoderOf(&w)
		got.Read(&d.Reader)
		for _, held := range poses[1:] {
			if got.Move(&held); held != poses[0] || d.Err() != nil {
				t.Fatalf("seed %d: got %v, want %v (error: %v)", seed, held, poses[0], d.Err())
			}
		}
	}
}

// FuzzClass reads any description, and then any values and patches of the types in it.
func FuzzClass(f *testing.F) {
	layout, err := schema.NewLayout(nil, schema.Declaration{Properties: []schema.Property{
		{Name: "Deck", Type: deckType},
		{Name: "Speed", Type: &schema.Type{Kind: schema.KindFloat, Precision: 0.1, Range: &schema.Range{Max: 9}}},
		{Name: "Who", Type: &schema.Type{Kind: schema.KindRef}},
	}})
	if err != nil {
		f.Fatal(err)
	}
	var keys []string
	for _, p := range layout.Properties {
		keys = append(keys, FieldKey(layout, p))
	}
	random := rand.New(rand.NewPCG(3, 0))
	var e Encoder
	from := randomDeck(random)
	e.Value(deckType, from)
	e.Patch(deckType, from, randomDeck(random))
	f.Add(Describe([]string{"Box"}, keys, nil), e.Bytes(nil))
	f.Fuzz(func(t *testing.T, description string, data []byte) {
		class, err := ReadClass(description, nil)
		if err != nil {
			return
		}
		d := Decoder{Reader: bitio.NewReader(data), Allowance: 4096}
		for _, field := range class.Fields {
			v := d.Value(field.Type)
			if d.Err() == nil && field.Type.Kind.IsCollection() {
				v = d.Patch(field.Type, v)
			}
			if d.Err() == nil && v.Kind().IsCollection() != Resolve(field.Type, v, func(Address) schema.Referent { return nil }).Kind().IsCollection() {
				t.Fatalf("field %q changed its kind on being resolved", field.Name)
			}
		}
	})
}
