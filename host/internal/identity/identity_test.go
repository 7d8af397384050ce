package identity

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host/config"
)

var quiet = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newCurveKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func publicPEM(key crypto.Signer) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))}))
}

func verifier(t *testing.T, algorithm, file string) (*Verifier, error) {
	path := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return NewVerifier(config.JWT{Key: path, Algorithm: algorithm, Audience: "game", Issuer: "studio"}, quiet)
}

// sign makes a good token with some changes; nil removes a claim.
func sign(algorithm string, key any, changes jwt.MapClaims) string {
	return signWithHeader(algorithm, key, nil, changes)
}

func signWithHeader(algorithm string, key any, header map[string]any, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"sub": "user-1", "aud": "game", "iss": "studio", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(jwt.GetSigningMethod(algorithm), claims)
	maps.Copy(token.Header, header)
	return must(token.SignedString(key))
}

func TestAnAnonymousIDNeverChanges(t *testing.T) {
	// Saves are stored under it. printf 'gamehost anonymous id\0secret' | sha256sum
	if id := Anonymous("secret"); id != "anon-71a9c1c89572b1fe1358f5ed9ead24e6" || Anonymous(id) == id || Anonymous("") != "" {
		t.Errorf("got %s", id)
	}
}

func TestEachKindOfKeyVerifies(t *testing.T) {
	old, current, big := newCurveKey(), newCurveKey(), must(rsa.GenerateKey(rand.Reader, 2048))
	edwards, secret := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), strings.Repeat("s", 32)
	for _, c := range []struct {
		algorithm, file string
		key             any
	}{
		{"ES256", publicPEM(old) + publicPEM(current), old},
		{"ES256", publicPEM(old) + publicPEM(current), current},
		{"RS256", publicPEM(big), big},
		{"PS512", publicPEM(big), big},
		{"EdDSA", publicPEM(edwards), edwards},
		{"HS256", strings.Repeat("o", 32) + "\r\n" + secret + "\r\n", []byte(secret)},
	} {
		if id, err := must(verifier(t, c.algorithm, c.file)).Verify(t.Context(), sign(c.algorithm, c.key, nil)); id != "user-1" {
			t.Errorf("%s: got %q, %v", c.algorithm, id, err)
		}
	}
}

func TestABadTokenIsRefusedWithItsReason(t *testing.T) {
	key := newCurveKey()
	v := must(verifier(t, "ES256", publicPEM(key)))
	with := func(claim string, value any) string { return sign("ES256", key, jwt.MapClaims{claim: value}) }
	for token, reason := range map[string]string{
		"":                                "needs a token",
		"a secret":                        "not a well-formed JWT",
		sign("ES256", newCurveKey(), nil): "not signed",
		sign("HS256", []byte(publicPEM(key)), nil):          "not signed",
		sign("none", jwt.UnsafeAllowNoneSignatureType, nil): "not signed",
		with("exp", time.Now().Add(-time.Minute).Unix()):    "expired",
		with("nbf", time.Now().Add(time.Hour).Unix()):       "not valid yet",
		with("exp", nil):        "lacks exp",
		with("aud", nil):        "lacks exp, aud",
		with("aud", "shop"):     "another audience",
		with("iss", "stranger"): "another issuer",
		with("sub", 42):         `sub must be text, as in "42"`,
		with("iss", 42):         "iss must be text",
		with("aud", 42):         "aud must be text",

		signWithHeader("ES256", key, map[string]any{"crit": []string{"b64"}, "b64": false}, nil): "has crit",
		signWithHeader("ES256", key, map[string]any{"crit": []string{}}, nil):                    "has crit",

		with("sub", nil):                      "sub must be",
		with("sub", "a\x00b"):                 "sub must be",
		with("sub", strings.Repeat("x", 129)): "sub must be",
	} {
		if id, err := v.Verify(t.Context(), token); id != "" || !strings.Contains(fmt.Sprint(err), reason) {
			t.Errorf("%s: got %q, %v; want %q", token, id, err, reason)
		}
	}
}

func TestABadKeyOrAMissingSettingIsNamed(t *testing.T) {
	key := newCurveKey()
	private := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}))
	for _, c := range [][3]string{
		{"HS256", "short", "at least 32 bytes"},
		{"HS256", "", "at least 32 bytes"},
		{"HS256", publicPEM(key), "holds a PEM key"},
		{"RS256", publicPEM(key), "not one for RS256"},
		{"ES384", publicPEM(key), "not one for ES384"},
		{"ES256", private, "only the public key"},
		{"ES256", "text", "needs a public key in PEM"},
		{"", publicPEM(key), "jwt.algorithm is not set"},
	} {
		if _, err := verifier(t, c[0], c[1]); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
	_, err := NewVerifier(config.JWT{Key: "hunter2", Algorithm: "HS256", Audience: "game"}, quiet)
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a secret in place of a path gave %v", err)
	}
}

func TestATokenJustInsideEachLimitIsTaken(t *testing.T) {
	key := newCurveKey()
	v := must(verifier(t, "ES256", publicPEM(key)))
	synctest.Test(t, func(t *testing.T) {
		in := func(seconds int64) int64 { return time.Now().Unix() + seconds }
		for _, c := range []struct {
			claim           string
			inside, outside any
		}{{"exp", in(-29), in(-31)}, {"nbf", in(29), in(31)}, {"sub", strings.Repeat("x", 128), strings.Repeat("x", 129)}} {
			_, inside := v.Verify(t.Context(), sign("ES256", key, jwt.MapClaims{c.claim: c.inside}))
			_, outside := v.Verify(t.Context(), sign("ES256", key, jwt.MapClaims{c.claim: c.outside}))
			if inside != nil || outside == nil {
				t.Errorf("%s: inside %v, outside %v", c.claim, inside, outside)
			}
		}
	})
}

func TestAReloadTakesAChangedKeyFileUnlessItIsBroken(t *testing.T) {
	old, current := newCurveKey(), newCurveKey()
	v, log := must(verifier(t, "ES256", publicPEM(old))), new(strings.Builder)
	file := v.keys.(*keyFile)
	file.log = slog.New(slog.NewTextHandler(log, nil))
	for _, c := range []struct {
		text                   string
		takesOld, takesCurrent bool
	}{{"half written", true, false}, {publicPEM(old) + publicPEM(current), true, true}, {publicPEM(current), false, true}} {
		if err := os.WriteFile(file.settings.Key, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		v.ReloadKeys()
		_, oldErr := v.Verify(t.Context(), sign("ES256", old, nil))
		_, currentErr := v.Verify(t.Context(), signWithHeader("ES256", current, map[string]any{"kid": "any"}, nil))
		if (oldErr == nil) != c.takesOld || (currentErr == nil) != c.takesCurrent {
			t.Errorf("with %q: the old key gives %v, and the new one %v", c.text, oldErr, currentErr)
		}
	}
	if strings.Count(log.String(), "the old keys stay in use") != 1 {
		t.Errorf("the log says:\n%s", log)
	}
}
