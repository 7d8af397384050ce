package identity

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/MicahParks/jwkset"

	"github.com/gamehost/gamehost/host/config"
)

// backend is a key server that needs no socket, so it runs on synctest's clock.
type backend struct {
	*testing.T
	verifier  *Verifier
	algorithm string
	log       strings.Builder

	mutex   sync.Mutex
	answer  http.HandlerFunc
	fetches int
}

func (b *backend) RoundTrip(request *http.Request) (*http.Response, error) {
	b.mutex.Lock()
	b.fetches++
	answer := b.answer
	b.mutex.Unlock()
	response := httptest.NewRecorder()
	answer(response, request)
	return response.Result(), request.Context().Err()
}

func (b *backend) set(answer http.HandlerFunc) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.answer = answer
}

type keysByID map[string]crypto.Signer

func (keys keysByID) serve(w http.ResponseWriter, _ *http.Request) {
	set := []any{map[string]string{"kty": "a sort from the future", "kid": "unknown"}}
	for id, key := range keys {
		set = append(set, must(jwkset.NewJWKFromKey(key.Public(), jwkset.JWKOptions{Metadata: jwkset.JWKMetadataOptions{KID: id}})).Marshal())
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"keys": set})
}

func hang(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }

func withBackend(t *testing.T, algorithm string, answer http.HandlerFunc, test func(b *backend)) {
	synctest.Test(t, func(t *testing.T) {
		b := &backend{T: t, algorithm: algorithm, answer: answer}
		settings := config.JWT{JWKSURL: "https://user:hunter2@keys.test/jwks.json", Algorithm: algorithm, Audience: "game"}
		b.verifier = must(NewVerifier(settings, slog.New(slog.NewTextHandler(&b.log, nil))))
		b.verifier.keys.(*keyServer).client.Transport = safeTransport{b}
		go b.verifier.Run(t.Context())
		test(b)
		if synctest.Wait(); strings.Contains(b.log.String(), "hunter2") {
			t.Errorf("the log has the password:\n%s", &b.log)
		}
	})
}

// expect signs in, with no kid if id is empty. It wants success if refusal is empty.
func (b *backend) expect(id string, key crypto.Signer, refusal string) (took time.Duration) {
	b.Helper()
	header, start := map[string]any{}, time.Now()
	if id != "" {
		header["kid"] = id
	}
	_, err := b.verifier.Verify(b.Context(), signWithHeader(b.algorithm, key, header, nil))
	if (err == nil) != (refusal == "") || !strings.Contains(fmt.Sprint(err), refusal) {
		b.Errorf("kid %q: got %v, want %q", id, err, refusal)
	}
	return time.Since(start)
}

func TestTheKidChoosesTheKey(t *testing.T) {
	a, other := newCurveKey(), newCurveKey()
	withBackend(t, "ES256", keysByID{"a": a, "other": other}.serve, func(b *backend) {
		b.expect("a", a, "")
		b.expect("other", other, "")
		b.expect("", other, "")
		b.expect("other", a, "not signed")
		b.expect("missing", a, "kid names none")
	})
}

func TestACrowdWithANewKeyGetsInOnOneFetch(t *testing.T) {
	old, current := newCurveKey(), newCurveKey()
	withBackend(t, "ES256", keysByID{"old": old}.serve, func(b *backend) {
		synctest.Wait()
		b.set(keysByID{"old": old, "current": current}.serve)
		var crowd sync.WaitGroup
		for range 50 {
			crowd.Go(func() { b.expect("current", current, "") })
		}
		if crowd.Wait(); b.fetches != 2 {
			b.Errorf("%d fetches", b.fetches)
		}
	})
}

func TestMadeUpKidsFetchAtMostEveryThreeSeconds(t *testing.T) {
	key := newCurveKey()
	withBackend(t, "ES256", keysByID{"a": key}.serve, func(b *backend) {
		var crowd sync.WaitGroup
		for n := range 300 {
			crowd.Go(func() { b.expect(fmt.Sprint(n), key, "kid names none") })
			time.Sleep(100 * time.Millisecond)
		}
		if crowd.Wait(); b.fetches > 12 {
			b.Errorf("%d fetches in half a minute", b.fetches)
		}
	})
}

func TestAWithdrawnKeyGoesWithinFiveMinutesOrAtAReload(t *testing.T) {
	key := newCurveKey()
	for _, wait := range []func(*backend){
		func(*backend) { time.Sleep(5*time.Minute + time.Second) },
		func(b *backend) { b.verifier.ReloadKeys(); time.Sleep(4 * time.Second) },
	} {
		withBackend(t, "ES256", keysByID{"a": key}.serve, func(b *backend) {
			synctest.Wait()
			b.set(keysByID{}.serve)
			b.expect("a", key, "")
			wait(b)
			b.expect("a", key, "kid names none")
		})
	}
}

func TestKnownKeysOutlastAKeyServerThatFails(t *testing.T) {
	key, current := newCurveKey(), newCurveKey()
	for why, failure := range map[string]http.HandlerFunc{
		"deadline exceeded": hang,
		"404":               http.NotFound,
		"invalid character": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"too large":         func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat(" ", 2<<20)) },
		"plain http":        http.RedirectHandler("http://keys.test/", http.StatusFound).ServeHTTP,
	} {
		withBackend(t, "ES256", keysByID{"a": key}.serve, func(b *backend) {
			synctest.Wait()
			b.set(failure)
			for range 3 {
				if took := b.expect("current", current, "try again later"); took > 5*time.Second {
					b.Errorf("%s: a refusal took %v", why, took)
				}
				if took := b.expect("a", key, ""); took > 0 {
					b.Errorf("%s: a known key waited %v", why, took)
				}
			}
			b.set(keysByID{"current": current}.serve)
			time.Sleep(6 * time.Minute)
			b.expect("current", current, "")
			if said := b.log.String(); strings.Count(said, why) == 0 || strings.Count(said, "level=ERROR") != 1 || !strings.Contains(said, "answers again") {
				b.Errorf("%s: the log says:\n%s", why, said)
			}
		})
	}
}

func TestAHostThatStartsWithoutItsKeyServerCatchesUp(t *testing.T) {
	key := newCurveKey()
	withBackend(t, "ES256", http.NotFound, func(b *backend) {
		b.expect("a", key, "try again later")
		b.set(keysByID{"a": key}.serve)
		b.expect("a", key, "")
	})
}

func TestAWeakKeyFromTheServerIsNotUsed(t *testing.T) {
	weak := must(rsa.GenerateKey(rand.Reader, 1024))
	withBackend(t, "RS256", keysByID{"weak": weak}.serve, func(b *backend) {
		if b.expect("weak", weak, "kid names none"); !strings.Contains(b.log.String(), "no public key for RS256") {
			b.Errorf("the log says:\n%s", &b.log)
		}
	})
}

func TestAJWKSSettingThatCannotBeSafeIsRefused(t *testing.T) {
	for settings, want := range map[config.JWT]string{
		{JWKSURL: "http://keys.test/", Algorithm: "ES256"}:                "http is only for this machine",
		{JWKSURL: "jwks.json", Algorithm: "ES256"}:                        "must be a URL",
		{JWKSURL: "https://keys.test/", Algorithm: "HS256"}:               "takes a shared secret",
		{JWKSURL: "https://keys.test/", Algorithm: "ES256", Key: "a.pub"}: "keep one",
	} {
		settings.Audience = "game"
		if _, err := NewVerifier(settings, quiet); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v", settings, err)
		}
	}
}
