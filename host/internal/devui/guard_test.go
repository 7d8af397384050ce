package devui

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlyTheDesignersOwnPageGetsThrough(t *testing.T) {
	reached := false
	d := New(Config{Rooms: func() []Room {
		reached = true
		return nil
	}})
	routes := http.NewServeMux()
	d.Mount(routes)
	for name, c := range map[string]struct {
		change  func(*http.Request)
		allowed bool
	}{
		"the page":   {func(*http.Request) {}, true},
		"no browser": {func(r *http.Request) { r.Header.Del("Origin") }, true},
		"localhost":  {func(r *http.Request) { r.Host = "localhost:7781"; r.Header.Set("Origin", "http://localhost:7781") }, true},
		"IPv6":       {func(r *http.Request) { r.Host, r.RemoteAddr = "[::1]:7781", "[::1]:50000"; r.Header.Del("Origin") }, true},

		"no token":        {func(r *http.Request) { r.Header.Del("Authorization") }, false},
		"half the token":  {func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+d.token[:13]) }, false},
		"another machine": {func(r *http.Request) { r.RemoteAddr = "192.0.2.1:50000" }, false},
		"another site":    {func(r *http.Request) { r.Header.Set("Origin", "http://example.com") }, false},
		"another port":    {func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:8080") }, false},
		"a sandboxed one": {func(r *http.Request) { r.Header.Set("Origin", "null") }, false},
		"a rebound name": {func(r *http.Request) {
			r.Host = "localhost.example.com:7781"
			r.Header.Set("Origin", "http://"+r.Host)
		}, false},
	} {
		request := func(method, path string) int {
			r := httptest.NewRequest(method, "http://127.0.0.1:7781"+path, strings.NewReader("{}"))
			r.RemoteAddr = "127.0.0.1:50000"
			r.Header.Set("Origin", "http://127.0.0.1:7781")
			r.Header.Set("Authorization", "Bearer "+d.token)
			c.change(r)
			w := httptest.NewRecorder()
			routes.ServeHTTP(w, r)
			return w.Code
		}
		reached = false
		if request("POST", "/desk/console"); reached != c.allowed {
			t.Errorf("%s: reached the console: %v", name, reached)
		}
		if c.allowed {
			continue
		}
		paths := map[string]string{"/": "GET", "/dashboard": "GET", "/desk/play": "GET"}
		for command := range d.commands() {
			paths["/desk/"+command] = "POST"
		}
		for path, method := range paths {
			if status := request(method, path); status != http.StatusForbidden {
				t.Errorf("%s: %s answered %d", name, path, status)
			}
		}
	}
}
