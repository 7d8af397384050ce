package httpclient

import (
	"compress/gzip"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/outbound"
)

const key = `k3y+/"<é😀 &s3cret=`

var theKey = outbound.Text{{Secret: "backend"}}

// backend is a server on loopback that notes each request, as its method, URL, headers and body.
type backend struct {
	*httptest.Server
	mutex sync.Mutex
	got   []string
}

func serve(t *testing.T, handle http.HandlerFunc) *backend {
	b := &backend{}
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		b.mutex.Lock()
		b.got = append(b.got, fmt.Sprintf("%s %s %v %s", r.Method, r.URL, r.Header, body))
		b.mutex.Unlock()
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		handle(w, r)
	}))
	t.Cleanup(b.Close)
	return b
}

func (b *backend) take() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	got := strings.Join(b.got, "\n")
	b.got = nil
	return got
}

func newClient(t *testing.T, allow ...string) *Client {
	limits := outbound.Limits{Allow: allow, Timeout: 60, MaxSize: 1000}
	c := New(limits, map[string]config.Secret{"BACKEND": key, "PIN": "200"}, func(int, time.Duration) {})
	t.Cleanup(c.Close)
	return c
}

// ask sends a request as a room does.
func ask(c *Client, r outbound.Request) outbound.Reply {
	room := outbound.NewRoom(outbound.Config{Limits: c.limits, Send: c.Send}, nil)
	var reply *outbound.Reply
	room.Start(r, func(got outbound.Reply) { reply = &got })
	for ; reply == nil; room.Step(0) {
		time.Sleep(time.Millisecond)
	}
	return *reply
}

func get(url string) outbound.Request {
	return outbound.Request{Method: "GET", URL: outbound.Plain(url)}
}

func expectProblem(t *testing.T, reply outbound.Reply, want string) {
	t.Helper()
	if !strings.Contains(reply.Problem, want) || strings.Contains(reply.Problem, "s3cret") {
		t.Errorf("got %+v, want the problem %q", reply, want)
	}
}

func TestASecretArrivesWholeInEveryPlace(t *testing.T) {
	b := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var body string
		_ = json.NewDecoder(r.Body).Decode(&body)
		fmt.Fprint(w, r.URL.Path == "/"+key, r.URL.Query().Get("key") == key, r.Header.Get("Authorization") == "Bearer "+key, body == key)
	})
	reply := ask(newClient(t, b.URL), outbound.Request{
		Method: "POST", URL: outbound.Text{{Text: b.URL + "/"}, theKey[0], {Text: "?key="}, theKey[0]}.InURL(),
		Headers: map[string]outbound.Text{"authorization": {{Text: "Bearer "}, theKey[0]}},
		Body:    outbound.Text{{Text: `"`}, {Secret: "Backend", Escape: outbound.EscapeJSON}, {Text: `"`}},
	})
	if reply.Status != 200 || reply.Body != "true true true true" {
		t.Errorf("got %+v", reply)
	}
}

func TestAnEchoedSecretIsHidden(t *testing.T) {
	inJSON := outbound.EscapeJSON.Apply
	echoes := []string{
		key, url.QueryEscape(key), url.PathEscape(key), url.QueryEscape(url.QueryEscape(key)), strings.ToLower(url.QueryEscape(key)),
		inJSON(key), inJSON(inJSON(key)), html.EscapeString(key), `k3y\u002B\/\"<\u00e9\ud83d\ude00 &s3cret\u003d`,
		`k3y+/\"<\u00c3\u00a9\u00f0\u009f\u0098\u0080 &s3cret=`,
	}
	b := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Echo"] = echoes
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		fmt.Fprint(packed, strings.Join(echoes, ", "))
		_ = packed.Close()
	})
	// This request does not send the secret, which the backend has kept from another.
	reply := ask(newClient(t, b.URL), get(b.URL))
	want := strings.Repeat(", [secret backend]", len(echoes))[2:]
	if reply.Body != want || reply.Headers["echo"] != want {
		t.Errorf("got %+v", reply)
	}
}

func TestAShortSecretIsHiddenOnlyWhereItWasSent(t *testing.T) {
	b := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "200") })
	c, withPin := newClient(t, b.URL), get(b.URL)
	withPin.Headers = map[string]outbound.Text{"pin": {{Secret: "pin"}}}
	if with, without := ask(c, withPin).Body, ask(c, get(b.URL)).Body; with != "[secret pin]" || without != "200" {
		t.Errorf("got %q and %q", with, without)
	}
}

type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestASecretAfterTheEndOfAReplyIsNotLogged(t *testing.T) {
	logged := make(lines, 10)
	defer log.SetOutput(log.Writer())
	log.SetOutput(logged)
	b := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"+key)
		_ = conn.Close()
	})
	ask(newClient(t, b.URL), get(b.URL))
	select {
	case line := <-logged:
		if !strings.Contains(line, "[secret backend]") {
			t.Errorf("logged %s", line)
		}
	case <-time.After(time.Minute):
		t.Error("net/http no longer logs the surplus, so hideInGoLog can go")
	}
}

func redirect(w http.ResponseWriter, r *http.Request) {
	if status, err := strconv.Atoi(r.URL.Query().Get("status")); err == nil {
		w.Header().Set("Location", r.URL.Query().Get("to"))
		w.WriteHeader(status)
	}
}

func via(b *backend, status int, to string) string {
	return fmt.Sprintf("%s/?status=%d&to=%s", b.URL, status, url.QueryEscape(to))
}

func TestAnOriginThatIsNotAllowedGetsNothing(t *testing.T) {
	allowed, other := serve(t, redirect), serve(t, redirect)
	c := newClient(t, allowed.URL)
	expectProblem(t, ask(c, get(other.URL)), "is not allowed")
	expectProblem(t, ask(c, get(via(allowed, 302, other.URL))), "redirected to "+other.URL+", which is not in outbound.allow")
	expectProblem(t, ask(c, get(via(allowed, 302, "#again"))), "redirected more than 5 times")
	if got := other.take(); got != "" {
		t.Errorf("it got %s", got)
	}
}

func TestASecretDoesNotFollowARedirectToAnotherOrigin(t *testing.T) {
	first, second := serve(t, redirect), serve(t, redirect)
	c := newClient(t, first.URL, second.URL)
	post := func(to string, body outbound.Text) outbound.Reply {
		return ask(c, outbound.Request{
			Method: "POST", URL: outbound.Text{{Text: to + "&key="}, theKey[0]}.InURL(), Body: body,
			Headers: map[string]outbound.Text{"x-key": theKey, "x-game": outbound.Plain("arena")},
		})
	}
	post(via(first, 307, "/moved"), theKey)
	if _, moved, _ := strings.Cut(first.take(), "POST /moved"); strings.Count(moved, key) != 2 {
		t.Errorf("the same origin got %s", moved)
	}
	post(via(first, 302, second.URL), theKey)
	post(via(first, 307, via(second, 307, first.URL+"/back")), outbound.Plain("plain"))
	_, back, _ := strings.Cut(first.take(), "POST /back")
	if got := second.take() + back; strings.Contains(got, "s3cret") || strings.Count(got, "arena") != 3 {
		t.Errorf("after a redirect they got %s", got)
	}
	expectProblem(t, post(via(first, 307, second.URL), theKey), "a secret does not follow a redirect")
	expectProblem(t, post(via(first, 302, second.URL+"/?key="+url.QueryEscape(key)), nil), "a secret does not follow a redirect")
	if got := second.take(); got != "" {
		t.Errorf("it got %s", got)
	}
}

func TestARequestGoesOverTLS(t *testing.T) {
	for _, protocol := range []string{"HTTP/1.1", "HTTP/2.0"} {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintf(w, "%s %t %s", r.Proto, string(body) == key, body)
		}))
		server.EnableHTTP2 = protocol == "HTTP/2.0"
		server.StartTLS()
		t.Cleanup(server.Close)
		c := newClient(t, server.URL)
		c.transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		c.transport.TLSClientConfig.RootCAs.AddCert(server.Certificate())
		reply := ask(c, outbound.Request{Method: "POST", URL: outbound.Plain(server.URL), Body: theKey})
		if want := protocol + " true [secret backend]"; reply.Status != http.StatusOK || reply.Body != want {
			t.Errorf("got %+v, want %q", reply, want)
		}
	}
}

func TestAProblemNamesItsCause(t *testing.T) {
	b := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow":
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		case "/endless":
			w.Header().Set("Content-Encoding", "gzip")
			for packed := gzip.NewWriter(w); packed.Flush() == nil && r.Context().Err() == nil; {
				_, _ = packed.Write(make([]byte, 1<<16))
			}
		case "/cut":
			w.Header().Set("Content-Length", "100")
		case "/brotli":
			w.Header().Set("Content-Encoding", "br")
			fmt.Fprint(w, "packed")
		case "/garbled":
			conn, _, _ := http.NewResponseController(w).Hijack()
			fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n"+key+"\r\n\r\n")
			_ = conn.Close()
		}
	})
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	away := serve(t, redirect)
	away.Close()
	c := newClient(t, b.URL, untrusted.URL, away.URL)
	for address, want := range map[string]string{
		away.URL: "refused", untrusted.URL: "certificate", b.URL + "/endless": "over outbound.max_size",
		b.URL + "/cut": "closed the connection", b.URL + "/brotli": "Content-Encoding br", b.URL + "/garbled": "[secret backend]",
	} {
		expectProblem(t, ask(c, outbound.Request{Method: "GET", URL: outbound.Text{{Text: address + "?key="}, theKey[0]}.InURL()}), want)
	}
	slow := get(b.URL + "/slow")
	slow.Timeout = 0.1
	expectProblem(t, ask(c, slow), b.URL+" did not answer within 0.1 s")

	unset := get(b.URL + "/unset")
	unset.Headers = map[string]outbound.Text{"key": {{Secret: "payments"}}}
	expectProblem(t, ask(c, unset), "GAMEHOST_SECRET_PAYMENTS was not set")
	if strings.Contains(b.take(), "/unset") {
		t.Error("it was sent without its secret")
	}
}
