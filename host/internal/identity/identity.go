// Package identity turns the credential that a client sends into the player's id.
package identity

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"
	"unicode"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host/config"
)

// Anonymous returns a hash of a secret that the client keeps, so knowing an id does not let another claim it.
func Anonymous(secret string) string {
	if secret == "" {
		return ""
	}
	sum := sha256.Sum256([]byte("gamehost anonymous id\x00" + secret))
	return "anon-" + hex.EncodeToString(sum[:16])
}

const (
	// clockSkew is how far this machine's clock may be from that of the backend which signs.
	clockSkew = 30 * time.Second
	maxID     = 128
)

// Verifier checks the tokens that a studio's backend signs. It is safe for concurrent use.
type Verifier struct {
	parser *jwt.Parser
	keys   jwt.VerificationKeySet
}

// NewVerifier reads the key. It returns nil if no setting asks for tokens.
func NewVerifier(settings config.JWT) (*Verifier, error) {
	if settings == (config.JWT{}) {
		return nil, nil
	}
	for _, required := range [][2]string{{"key", settings.Key}, {"algorithm", settings.Algorithm}, {"audience", settings.Audience}} {
		if required[1] == "" {
			return nil, fmt.Errorf("jwt.%s is not set; [jwt] needs key, algorithm and audience", required[0])
		}
	}
	keys, err := readKeys(settings.Key, settings.Algorithm)
	if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(settings.Algorithm, "HS") { // the value may be the secret
		return nil, errors.New("jwt.key names no file; it takes the path of a file that holds the secret")
	} else if err != nil {
		return nil, fmt.Errorf("jwt.key %s: %w", settings.Key, err)
	}
	parser := jwt.NewParser(jwt.WithValidMethods([]string{settings.Algorithm}), jwt.WithExpirationRequired(),
		jwt.WithLeeway(clockSkew), jwt.WithAudience(settings.Audience), jwt.WithIssuer(settings.Issuer))
	return &Verifier{parser, jwt.VerificationKeySet{Keys: keys}}, nil
}

// Verify returns a token's subject. The error is fit to refuse the client with, and quotes nothing of the token.
func (v *Verifier) Verify(token string) (id string, err error) {
	if token == "" {
		return "", errors.New("cannot sign in: this server needs a token")
	}
	var claims jwt.RegisteredClaims
	if _, err := v.parser.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return v.keys, nil }); err != nil {
		return "", errors.New("cannot sign in: " + explain(err))
	}
	if id = claims.Subject; id == "" || len(id) > maxID || strings.ContainsFunc(id, unicode.IsControl) {
		return "", fmt.Errorf("cannot sign in: the token's sub must be text of 1 to %d bytes, with no control characters", maxID)
	}
	return id, nil
}

func explain(err error) string {
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return "this server needs a token, and the credential is not a well-formed JWT"
	case errors.Is(err, jwt.ErrTokenExpired):
		return "the token has expired"
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return "the token is not valid yet"
	case errors.Is(err, jwt.ErrTokenInvalidAudience):
		return "the token is for another audience"
	case errors.Is(err, jwt.ErrTokenInvalidIssuer):
		return "the token is from another issuer"
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return "the token lacks exp, aud or iss"
	}
	return "the token is not signed with this server's key and algorithm"
}
