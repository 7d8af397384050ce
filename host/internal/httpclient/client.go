// Package httpclient sends the HTTP requests of a host's scripts. Only it knows the values of secrets: it fills them
// into a request, and takes them out of whatever comes back.
package httpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/outbound"
)

const (
	// maxConnectionsPerOrigin is for all the rooms of a host. More requests wait their turn, within their timeouts.
	maxConnectionsPerOrigin = 128
	maxRedirects            = 5
	// closeTimeout is how long a host that stops waits for requests, such as those that report a match's result.
	closeTimeout = 3 * time.Second
)

// Client is shared by the rooms of a host.
type Client struct {
	limits    outbound.Limits
	secrets   secrets
	transport *http.Transport
	observe   func(status int, took time.Duration)

	closed   context.Context
	abort    context.CancelFunc
	inFlight sync.WaitGroup
}

// New returns a client. It tells observe of each request's end, with the status 0 if there was no reply.
func New(limits outbound.Limits, values map[string]config.Secret, observe func(status int, took time.Duration)) *Client {
	c := &Client{limits: limits, secrets: newSecrets(values), observe: observe}
	c.secrets.hideInGoLog()
	c.transport = &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: outbound.MaxHeadSize,
		MaxConnsPerHost: maxConnectionsPerOrigin, MaxIdleConnsPerHost: maxConnectionsPerOrigin,
		// A dial goes on after its request has ended, so it needs limits of its own.
		DialContext: (&net.Dialer{Timeout: duration(limits.Timeout)}).DialContext, TLSHandshakeTimeout: duration(limits.Timeout),
		// Node.js closes an idle connection after 5 s, and a POST that meets the close cannot be sent again.
		IdleConnTimeout: 4 * time.Second,
	}
	c.closed, c.abort = context.WithCancel(context.Background())
	return c
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// Send is an outbound.Config's Send.
func (c *Client) Send(r outbound.Request, done func(outbound.Reply)) {
	c.inFlight.Go(func() {
		started := time.Now()
		reply := c.secrets.toHide(r).hideIn(c.exchange(r))
		c.observe(reply.Status, time.Since(started))
		done(reply)
	})
}

// Close gives the requests in flight a moment to finish, and ends the rest.
func (c *Client) Close() {
	defer time.AfterFunc(closeTimeout, c.abort).Stop()
	c.inFlight.Wait()
	c.transport.CloseIdleConnections()
}

func (c *Client) exchange(r outbound.Request) outbound.Reply {
	ctx, cancel := context.WithTimeout(c.closed, duration(r.Timeout))
	defer cancel()
	reply, err := c.fetch(ctx, r)
	if failure, found := errors.AsType[*url.Error](err); found {
		err = failure.Err // its own text has the whole URL
	}
	switch {
	case err == nil:
		return reply
	case errors.Is(err, context.DeadlineExceeded) || errors.Is(ctx.Err(), context.DeadlineExceeded):
		return r.TimedOut()
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return outbound.Reply{Problem: r.Origin() + " closed the connection before its reply was whole"}
	}
	return outbound.Reply{Problem: fmt.Sprintf("the request to %s failed: %v", r.Origin(), err)}
}

func (c *Client) fetch(ctx context.Context, r outbound.Request) (outbound.Reply, error) {
	request, err := c.fill(ctx, r)
	if err != nil {
		return outbound.Reply{}, err
	}
	client := http.Client{Transport: c.transport, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		return c.checkRedirect(r, next, earlier)
	}}
	response, err := client.Do(request)
	if err != nil {
		return outbound.Reply{}, err
	}
	defer func() { _ = response.Body.Close() }() // it has been read, or is not wanted
	// The transport has unpacked gzip, so this limit is on the unpacked size.
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(c.limits.MaxSize)+1))
	if err != nil {
		return outbound.Reply{}, err
	}
	if len(body) > c.limits.MaxSize {
		return c.limits.TooLarge(r), nil
	}
	if encoding := response.Header.Get("Content-Encoding"); len(body) > 0 && encoding != "" && encoding != "identity" {
		return outbound.Reply{}, fmt.Errorf("the reply has the Content-Encoding %s, and only gzip was offered", encoding)
	}
	reply := outbound.Reply{Status: response.StatusCode, Headers: map[string]string{}, Body: string(body)}
	for name, values := range response.Header {
		reply.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return reply, nil
}

// fill makes the real request, with the values of its secrets.
func (c *Client) fill(ctx context.Context, r outbound.Request) (*http.Request, error) {
	for _, name := range secretsOf(r) {
		if c.secrets.valueOf(name) == "" {
			return nil, fmt.Errorf("the variable %s was not set when the host started", outbound.SecretVariable(name))
		}
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL.Fill(c.secrets.valueOf), strings.NewReader(r.Body.Fill(c.secrets.valueOf)))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "gamehost")
	for name, value := range r.Headers {
		request.Header.Set(name, value.Fill(c.secrets.valueOf))
	}
	return request, nil
}

// checkRedirect keeps a request to the allowed origins, and its secrets to the first of them.
func (c *Client) checkRedirect(r outbound.Request, next *http.Request, earlier []*http.Request) error {
	origin := outbound.Origin(next.URL)
	if len(earlier) > maxRedirects {
		return fmt.Errorf("it was redirected more than %d times", maxRedirects)
	}
	if !c.limits.Allows(next.URL) {
		return fmt.Errorf("it was redirected to %s, which is not in outbound.allow", origin)
	}
	next.Header.Del("Referer") // it would be the URL before, with any secret in it
	first := r.Origin()
	// Once another origin has chosen where the request goes, the secrets stay out of it even if it comes back.
	if origin == first && !slices.ContainsFunc(earlier, func(e *http.Request) bool { return outbound.Origin(e.URL) != first }) {
		return nil
	}
	if location := next.URL.String(); c.secrets.toHide(r).hide(location) != location || next.ContentLength > 0 && r.Body.HasSecret() {
		return fmt.Errorf("it was redirected to %s, and a secret does not follow a redirect to another origin", origin)
	}
	for name, value := range r.Headers {
		if value.HasSecret() || name == "authorization" || name == "cookie" {
			next.Header.Del(name)
		}
	}
	return nil
}
