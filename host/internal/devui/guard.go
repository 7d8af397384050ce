package devui

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self' blob:; style-src 'self' blob:; img-src 'self' blob: data:; " +
	"font-src blob: data:; media-src blob:; connect-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

const wrongToken = "Open the link that `gamehost run` printed. It has a token, which is new at each start."

// localOnly refuses other machines, and other sites' pages in a browser on this one.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		peer, err := netip.ParseAddrPort(r.RemoteAddr)
		switch origin := r.Header.Get("Origin"); {
		case err != nil || !peer.Addr().Unmap().IsLoopback():
			http.Error(w, "The dashboard answers only on the machine that runs gamehost.", http.StatusForbidden)
		case !namesLoopback(r.Host): // a site can point its own name at 127.0.0.1
			http.Error(w, "Open the dashboard as 127.0.0.1, [::1] or localhost.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The dashboard takes no requests from other pages.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

// withToken takes the token from the link or a header. A cookie would be sent to every port of this machine.
func (d *Server) withToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !found {
			token = r.URL.Query().Get("token")
		}
		if subtle.ConstantTimeCompare([]byte(token), []byte(d.token)) != 1 {
			http.Error(w, wrongToken, http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
