package identity

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"

	"github.com/gamehost/gamehost/host/config"
)

const (
	// refreshInterval bounds how long a key that was withdrawn is still trusted.
	refreshInterval = 5 * time.Minute
	// minFetchInterval keeps tokens with made-up ids from flooding the key server.
	minFetchInterval = 3 * time.Second
	fetchTimeout     = 10 * time.Second
	// keyWait is how long a join waits for a fetch. It is shorter than a client's default timeout.
	keyWait      = 5 * time.Second
	maxJWKSBytes = 1 << 20
)

var (
	errNoKeys     = errors.New("this server could not fetch the keys to check the token; try again later")
	errUnknownKey = errors.New("the token's kid names none of this server's keys")
)

// keyServer is jwt.jwks_url. One goroutine fetches, and all the joins that need a new key wait for the
// same fetch. keyfunc's own refresh would let one of them through, and refuse the rest for its rate limit.
type keyServer struct {
	url    *url.URL
	method jwt.SigningMethod
	client *http.Client
	log    *slog.Logger
	wanted chan struct{}

	mutex sync.Mutex
	// keys is nil until a fetch succeeds.
	keys keyfunc.Keyfunc
	// fetched is closed, and replaced, when a fetch ends.
	fetched chan struct{}
	failing bool
}

func newKeyServer(settings config.JWT, log *slog.Logger) (*keyServer, error) {
	if strings.HasPrefix(settings.Algorithm, "HS") {
		return nil, fmt.Errorf("jwt.jwks_url serves public keys, and %s takes a shared secret; set jwt.algorithm to the keys', or use jwt.key", settings.Algorithm)
	}
	at, err := url.Parse(settings.JWKSURL)
	if err != nil || !isSafe(at) {
		return nil, errors.New(`jwt.jwks_url must be a URL such as "https://example.com/.well-known/jwks.json"; http is only for this machine`)
	}
	return &keyServer{
		url: at, method: jwt.GetSigningMethod(settings.Algorithm), log: log,
		client: &http.Client{Transport: safeTransport{http.DefaultTransport}},
		wanted: make(chan struct{}, 1), fetched: make(chan struct{}),
	}, nil
}

// isSafe refuses plain HTTP over a network, where whoever can change the keys could sign in as any player.
func isSafe(at *url.URL) bool {
	ip, _ := netip.ParseAddr(at.Hostname())
	return at.Scheme == "https" && at.Host != "" || at.Scheme == "http" && (ip.IsLoopback() || at.Hostname() == "localhost")
}

// safeTransport holds redirects to the same rule, and bounds the answer.
type safeTransport struct{ next http.RoundTripper }

func (t safeTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isSafe(request.URL) {
		return nil, errors.New("it redirects to plain http")
	}
	response, err := t.next.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxJWKSBytes)
	}
	return response, err
}

func (s *keyServer) run(ctx context.Context) {
	for {
		keys, err := s.fetch(ctx)
		if ctx.Err() != nil {
			return
		}
		s.finishFetch(keys, err)
		select {
		case <-time.After(minFetchInterval):
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(refreshInterval - minFetchInterval):
		case <-s.wanted:
		case <-ctx.Done():
			return
		}
	}
}

// fetch leaves out the keys that a key file could not hold either, such as those for another algorithm.
func (s *keyServer) fetch(ctx context.Context) (keyfunc.Keyfunc, error) {
	storage, err := jwkset.NewStorageFromHTTP(s.url.String(), jwkset.HTTPClientStorageOptions{Ctx: ctx, Client: s.client, HTTPTimeout: fetchTimeout})
	if err != nil {
		return nil, err
	}
	keys, err := storage.KeyReadAll(ctx)
	if err != nil {
		return nil, err
	}
	keys = slices.DeleteFunc(keys, func(key jwkset.JWK) bool { return key.Marshal().USE == jwkset.UseEnc || !suits(key.Key(), s.method) })
	if len(keys) == 0 {
		// The set still replaces the old one: its owner may have withdrawn a key that leaked.
		s.log.Error("jwt.jwks_url has no public key for "+s.method.Alg()+", so nobody can sign in", "url", s.url.Redacted())
	}
	if err := storage.KeyReplaceAll(ctx, keys); err != nil {
		return nil, err
	}
	return keyfunc.New(keyfunc.Options{Storage: storage})
}

func (s *keyServer) finishFetch(keys keyfunc.Keyfunc, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err == nil {
		s.keys = keys
	}
	if err != nil && !s.failing {
		s.log.Error("jwt.jwks_url could not be fetched; any keys from before stay in use", "url", s.url.Redacted(), "error", err)
	} else if err == nil && s.failing {
		s.log.Info("jwt.jwks_url answers again")
	}
	s.failing = err != nil
	close(s.fetched)
	s.fetched = make(chan struct{})
}

func (s *keyServer) reload() {
	select {
	case s.wanted <- struct{}{}:
	default:
	}
}

func (s *keyServer) find(ctx context.Context, token *jwt.Token) (any, error) {
	key, fetched, err := s.lookUp(token)
	if !errors.Is(err, errUnknownKey) && !errors.Is(err, errNoKeys) {
		return key, err
	}
	s.reload()
	select {
	case <-fetched:
		key, _, err = s.lookUp(token)
		return key, err
	case <-time.After(keyWait):
	case <-ctx.Done():
	}
	return nil, errNoKeys
}

// lookUp also returns what is closed at the end of the next fetch.
func (s *keyServer) lookUp(token *jwt.Token) (key any, fetched <-chan struct{}, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.keys == nil {
		return nil, s.fetched, errNoKeys
	}
	key, err = s.keys.Keyfunc(token)
	if errors.Is(err, jwkset.ErrKeyNotFound) {
		err = errUnknownKey
		if s.failing {
			err = errNoKeys
		}
	}
	return key, s.fetched, err
}
