package host

import "github.com/gamehost/gamehost/host/internal/httpclient"

// openOutbound lets the rooms send HTTP requests. Call what it returns once they have ended.
func (h *Host) openOutbound() (closeClient func()) {
	finished, refused := h.metrics.WatchOutbound()
	client := httpclient.New(h.server.Outbound.Limits, h.settings.Outbound.Secrets, finished)
	h.server.Outbound.Send, h.server.Outbound.Refused = client.Send, refused
	return client.Close
}
