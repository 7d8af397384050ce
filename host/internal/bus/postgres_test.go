//go:build unix

package bus

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/testpostgres"
)

func TestMain(m *testing.M) {
	code := m.Run()
	testpostgres.Stop()
	os.Exit(code)
}

var boss = ScriptTopic("boss")

// host is a bus, with what it has heard and logged.
type host struct {
	*Bus
	t     *testing.T
	heard chan string
	log   *sharedLog
}

type sharedLog struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *sharedLog) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(line)
}

func (l *sharedLog) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}

func newHost(t *testing.T, store, listenURL string) host {
	t.Helper()
	log := &sharedLog{}
	b, err := Open(config.Saves{Store: config.SaveStore(store), ListenURL: config.SaveStore(listenURL)}, slog.New(slog.NewTextHandler(log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return host{b, t, make(chan string, queueLength), log}
}

func (h host) listening(topic Topic) host {
	h.t.Helper()
	h.Subscribe(topic, func(payload []byte) { h.heard <- string(payload) })
	await(h.t, "the host to listen", func() bool { return h.Stats().Listening })
	return h
}

func (h host) say(topic Topic, texts ...string) {
	h.t.Helper()
	for _, text := range texts {
		if err := h.Publish(topic, []byte(text)); err != nil {
			h.t.Fatal(err)
		}
	}
}

func (h host) expect(texts ...string) {
	h.t.Helper()
	for _, want := range texts {
		await(h.t, "a message", func() bool { return len(h.heard) > 0 })
		if got := <-h.heard; got != want {
			h.t.Fatalf("heard %.40q, want %.40q", got, want)
		}
	}
}

func await(t *testing.T, what string, isDone func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isDone(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
	}
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { disconnect(conn) })
	return conn
}

func TestMessagesCrossHostsOnceAndInOrder(t *testing.T) {
	url := testpostgres.NewDatabase(t)
	longest := EngineTopic(strings.Repeat("\xff", MaxTopic))
	a, b := newHost(t, url, "").listening(boss), newHost(t, url, "").listening(boss).listening(longest)
	texts := []string{"same", "same", "", "\x00'\\"}
	for n := range 2 * maxBatch {
		texts = append(texts, fmt.Sprint(n))
	}
	a.say(EngineTopic("boss"), "not for scripts")
	a.say(boss, texts...)
	largest := strings.Repeat("\xfe", MaxPayload)
	a.say(longest, largest)
	b.expect(append(texts, largest)...)
	b.say(boss, "answer")
	a.expect(append(texts, "answer")...)
}

func TestTheLastMessagesLeaveBeforeTheBusCloses(t *testing.T) {
	url := testpostgres.NewDatabase(t)
	a, b := newHost(t, url, ""), newHost(t, url, "").listening(boss)
	a.say(boss, "hello")
	b.expect("hello")
	a.say(boss, "goodbye")
	a.Close()
	b.expect("goodbye")
}

func TestGamesWhoseSavesAreApartDoNotHearEachOther(t *testing.T) {
	url := testpostgres.NewDatabase(t)
	if _, err := connect(t, url).Exec(t.Context(), `CREATE SCHEMA chess; CREATE SCHEMA empty; CREATE TABLE public.gamehost_schema (version INTEGER)`); err != nil {
		t.Fatal(err)
	}
	arena, chess := newHost(t, url, "").listening(boss), newHost(t, url+"&search_path=chess", url).listening(boss)
	// This host's path starts with another schema, and leads to the same saves.
	newHost(t, url+"&search_path=empty,public", "").say(boss, "for arena")
	arena.expect("for arena")
	newHost(t, url+"&search_path=chess", "").say(boss, "for chess")
	chess.expect("for chess")
	chess.Close()
	newHost(t, url, "").say(boss, "for arena again")
	arena.expect("for arena again")
}

func TestABusThatIsNotUsedTakesNoConnection(t *testing.T) {
	url := testpostgres.NewDatabase(t)
	newHost(t, url+"&application_name=idle", "")
	newHost(t, url+"&application_name=used", "").listening(boss)
	var names string
	err := connect(t, url).QueryRow(t.Context(), `SELECT string_agg(DISTINCT application_name, '') FROM pg_stat_activity WHERE datname = current_database()`).Scan(&names)
	if err != nil || names != "used" {
		t.Errorf("got %q, %v", names, err)
	}
}

func TestWhileTheDatabaseIsAwayMessagesStayOnTheirHost(t *testing.T) {
	url := testpostgres.NewDatabase(t)
	a, b := newHost(t, url, "").listening(boss), newHost(t, url, "").listening(boss)
	restart := testpostgres.Crash(t)
	a.say(boss, "lost")
	await(t, "the outage to be noticed", func() bool { return a.Stats().Dropped == 1 && !b.Stats().Listening })
	err := a.Publish(boss, []byte("local"))
	restart()
	if !errors.Is(err, ErrThisHostOnly) || !strings.Contains(err.Error(), "the database is away") {
		t.Errorf("got %v", err)
	}
	a.expect("lost", "local")
	await(t, "both to connect", func() bool { return b.Stats().Listening && !a.link.isAway.Load() })
	a.say(boss, "back")
	b.expect("back")
	if logged := a.log.String(); !strings.Contains(logged, "cannot be sent") || strings.Contains(logged, testpostgres.Password) {
		t.Errorf("logged %s", logged)
	}
}

func TestBehindPgBouncerOnlyListeningNeedsASession(t *testing.T) {
	url := testpostgres.NewDatabase(t)
	pooled := testpostgres.BehindPgBouncer(t, url)
	deaf := newHost(t, pooled, "")
	deaf.link.probeTimeout = 200 * time.Millisecond
	deaf.Subscribe(boss, func([]byte) {})
	await(t, "an error that names the setting", func() bool {
		return strings.Contains(deaf.log.String(), "set saves.listen_url")
	})
	if deaf.Stats().Listening {
		t.Error("it claims to listen")
	}
	direct := newHost(t, pooled, url).listening(boss)
	session := newHost(t, pooled, testpostgres.BehindPgBouncerSessions(t, url)).listening(boss)
	deaf.say(boss, "through the pool")
	direct.expect("through the pool")
	session.expect("through the pool")
}
