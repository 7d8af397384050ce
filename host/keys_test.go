package host_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host"
)

func signedFor(t *testing.T, user string, method jwt.SigningMethod, keyID string, key any) []string {
	token := jwt.NewWithClaims(method, jwt.MapClaims{"sub": user, "aud": "game", "exp": time.Now().Add(time.Hour).Unix()})
	token.Header["kid"] = keyID
	text, err := token.SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return []string{text}
}

func TestAReloadReadsTheKeyFileAgain(t *testing.T) {
	t.Parallel()
	old, current := strings.Repeat("o", 32), strings.Repeat("c", 32)
	s := serve(t, map[string]string{"gamehost.toml": `jwt = { key = "jwt.key", algorithm = "HS256", audience = "game" }`, "jwt.key": old}, host.Options{})
	s.save(map[string]string{"jwt.key": current})
	if _, err := s.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.join(host.JoinRequest{Credentials: signedFor(t, "ann", jwt.SigningMethodHS256, "", []byte(current))})
	s.dial(host.JoinRequest{Credentials: signedFor(t, "bo", jwt.SigningMethodHS256, "", []byte(old))}).awaitEnd("cannot sign in: the token is not signed")
}

func TestASlowKeyServerHoldsUpOnlyThoseWhoNeedIt(t *testing.T) {
	t.Parallel()
	public, private, _ := ed25519.GenerateKey(nil)
	var fetches atomic.Int32
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fetches.Add(1) > 1 {
			<-r.Context().Done()
		}
		fmt.Fprintf(w, `{"keys": [{"kty": "OKP", "crv": "Ed25519", "use": "sig", "kid": "known", "x": %q}]}`, base64.RawURLEncoding.EncodeToString(public))
	}))
	t.Cleanup(backend.Close)
	s := serve(t, map[string]string{"gamehost.toml": fmt.Sprintf(`jwt = { jwks_url = %q, algorithm = "EdDSA", audience = "game" }`, backend.URL)}, host.Options{})
	as := func(user, keyID string) host.JoinRequest {
		return host.JoinRequest{Name: user, Credentials: signedFor(t, user, jwt.SigningMethodEdDSA, keyID, private)}
	}
	s.join(as("ann", "known"))
	// One after another, these would take far longer than a client waits.
	var waiting []*running
	for range 8 {
		waiting = append(waiting, s.dial(as("early", "new")))
	}
	s.until("a second fetch", func() bool { return fetches.Load() > 1 })
	s.join(as("bo", "known"))
	s.await(`id of bo is bo\.`)
	for _, client := range waiting {
		client.awaitEnd("cannot sign in: this server could not fetch the keys")
	}
}
