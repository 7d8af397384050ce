package metrics

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/runtime/schema"
)

// refusingStore fails each write while refusal is set.
type refusingStore struct {
	save.Memory
	refusal error
}

func (s *refusingStore) Swap(ctx context.Context, key save.Key, old save.Revision, record save.Record) error {
	if s.refusal != nil {
		return s.refusal
	}
	return s.Memory.Swap(ctx, key, old, record)
}

func TestTheTroublesOfTheSaveStoreAreCounted(t *testing.T) {
	store := &refusingStore{refusal: errors.New("the database is away")}
	m, queue := New(), save.NewQueue(save.QueueConfig{Store: store, Deterministic: true})
	m.WatchSaves(queue)
	expect := func(lines ...string) {
		t.Helper()
		page := httptest.NewRecorder()
		m.Handler(func(context.Context) {}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		for _, line := range lines {
			if !strings.Contains(page.Body.String(), "\n"+line) {
				t.Errorf("the metrics lack %q; the queue has %+v", line, queue.Stats())
			}
		}
	}
	e := engine.New(engine.Config{Deterministic: true})
	save.Attach(e, queue)
	e.NewWorld().BeginPlay()
	purse := engine.MustClass(engine.ClassSpec{
		Name: "Purse", Parent: save.GameClass, Properties: []schema.Property{{Name: "Coins", Type: &schema.Type{Kind: schema.KindInt}}},
	})
	err := save.Of(e).Load(purse, "ann", func(game *save.Game, err error) {
		if err = errors.Join(err, game.Set("Coins", 1), game.Close()); err != nil {
			t.Error(err)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < 10 && queue.Stats().Failures == 0; i++ {
		e.Step(0.1)
	}
	expect("gamehost_save_loads_total 1\n", "gamehost_save_errors_total 1\n", "gamehost_save_pending 1\n", "gamehost_save_conflicts_total 0\n")
	store.refusal = save.ErrConflict
	for i := 0; i < 10 && queue.Stats().Conflicts == 0; i++ {
		e.Step(0.1)
	}
	expect("gamehost_save_conflicts_total 1\n", "gamehost_save_writes_total 0\n", "go_goroutines ")
}
