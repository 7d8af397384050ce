package host

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// No socket is opened: the request is handed to the route, with the address that another machine's would have.
func TestAReloadCannotBeAskedForFromAnotherMachine(t *testing.T) {
	for peer, wanted := range map[string]int{
		"192.0.2.1:4000": http.StatusForbidden,
		"127.0.0.1:4000": http.StatusUnprocessableEntity, // it is tried, but this host runs no game
	} {
		request, response := httptest.NewRequest(http.MethodPost, "/reload", nil), httptest.NewRecorder()
		request.RemoteAddr = peer
		request.Header.Set("X-Forwarded-For", "127.0.0.1")
		(&Host{}).serveReload(response, request)
		if response.Code != wanted {
			t.Errorf("%s got %d: %s", peer, response.Code, response.Body)
		}
	}
}
