package listener

import (
	"net/http"
	"net/netip"
	"testing"
)

func TestOnlyATrustedProxyCanNameTheClient(t *testing.T) {
	l := &Listener{config: Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("::1/128")}}}
	for _, c := range []struct {
		peer    string
		headers []string
		want    string
	}{
		{"192.0.2.1:5", []string{"198.51.100.1"}, "192.0.2.1:5"},
		{"10.0.0.1:5", nil, "10.0.0.1:5"},
		{"10.0.0.1:5", []string{"192.0.2.1"}, "192.0.2.1:5"},
		{"[::ffff:10.0.0.1]:5", []string{"192.0.2.1:443"}, "192.0.2.1:5"},
		{"[::1]:5", []string{"2001:db8::1"}, "[2001:db8::1]:5"},
		{"10.0.0.1:5", []string{"198.51.100.1, 192.0.2.1, 10.0.0.2"}, "192.0.2.1:5"},
		{"10.0.0.1:5", []string{"198.51.100.1", "192.0.2.1"}, "192.0.2.1:5"},
		{"10.0.0.1:5", []string{"198.51.100.1, unknown"}, "10.0.0.1:5"},
	} {
		if got := l.clientAddr(&http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.headers}}); got.String() != c.want {
			t.Errorf("%s with %q is %v, want %s", c.peer, c.headers, got, c.want)
		}
	}
}
