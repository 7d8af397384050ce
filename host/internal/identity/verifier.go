package identity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host/config"
)

const (
	// clockSkew is how far this machine's clock may be from that of the backend which signs.
	clockSkew = 30 * time.Second
	maxID     = 128
)

// keySource is a key file or a JWKS URL.
type keySource interface {
	// find returns the key, or the jwt.VerificationKeySet, that may have signed a token.
	find(ctx context.Context, token *jwt.Token) (any, error)
	// reload takes the keys as they are now. If it cannot, it logs why and keeps the old ones.
	reload()
	// run does the source's background work until ctx ends.
	run(ctx context.Context)
}

// Verifier checks the tokens that a studio's backend signs. It is safe for concurrent use.
type Verifier struct {
	parser *jwt.Parser
	keys   keySource
}

// NewVerifier reads the key file, if there is one. It returns nil if no setting asks for tokens.
func NewVerifier(settings config.JWT, log *slog.Logger) (*Verifier, error) {
	if settings == (config.JWT{}) {
		return nil, nil
	}
	for _, required := range [][2]string{{"key", settings.Key + settings.JWKSURL}, {"algorithm", settings.Algorithm}, {"audience", settings.Audience}} {
		if required[1] == "" {
			return nil, fmt.Errorf("jwt.%s is not set; [jwt] needs key or jwks_url, algorithm and audience", required[0])
		}
	}
	keys, err := openKeys(settings, log.With("category", "net"))
	if err != nil {
		return nil, err
	}
	parser := jwt.NewParser(jwt.WithValidMethods([]string{settings.Algorithm}), jwt.WithExpirationRequired(),
		jwt.WithLeeway(clockSkew), jwt.WithAudience(settings.Audience), jwt.WithIssuer(settings.Issuer))
	return &Verifier{parser, keys}, nil
}

func openKeys(settings config.JWT, log *slog.Logger) (keySource, error) {
	switch {
	case settings.JWKSURL == "":
		return openKeyFile(settings, log)
	case settings.Key == "":
		return newKeyServer(settings, log)
	}
	return nil, errors.New("jwt.key and jwt.jwks_url are both set; keep one")
}

// Run keeps the keys of a JWKS URL fresh until ctx ends. Without it, none is fetched.
func (v *Verifier) Run(ctx context.Context) { v.keys.run(ctx) }

// ReloadKeys reads the key file again, or starts to fetch the JWKS. A nil Verifier has no keys, and does nothing.
func (v *Verifier) ReloadKeys() {
	if v != nil {
		v.keys.reload()
	}
}

var errCritical = errors.New("the token's header has crit, and this server knows no extension")

// Verify returns a token's subject. It may wait some seconds for a key that is new to it.
// The error is fit to refuse the client with, and quotes nothing of the token.
func (v *Verifier) Verify(ctx context.Context, token string) (id string, err error) {
	if token == "" {
		return "", errors.New("cannot sign in: this server needs a token")
	}
	var claims jwt.RegisteredClaims
	_, err = v.parser.ParseWithClaims(token, &claims, func(token *jwt.Token) (any, error) {
		if _, isCritical := token.Header["crit"]; isCritical { // RFC 7515, 4.1.11
			return nil, errCritical
		}
		return v.keys.find(ctx, token)
	})
	if err != nil {
		return "", errors.New("cannot sign in: " + explain(err))
	}
	if id = claims.Subject; id == "" || len(id) > maxID || strings.ContainsFunc(id, unicode.IsControl) {
		return "", fmt.Errorf("cannot sign in: the token's sub must be text of 1 to %d bytes, with no control characters", maxID)
	}
	return id, nil
}

func explain(err error) string {
	for _, ours := range []error{errCritical, errNoKeys, errUnknownKey} {
		if errors.Is(err, ours) {
			return ours.Error()
		}
	}
	wrongType, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case wrongType != nil && slices.Contains([]string{"sub", "iss", "jti"}, wrongType.Field):
		return "the token's " + wrongType.Field + ` must be text, as in "42"`
	case errors.Is(err, jwt.ErrInvalidType):
		return "the token's aud must be text, or a list of texts"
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
