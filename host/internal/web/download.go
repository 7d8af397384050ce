package web

import (
	"net/http"
	"time"
)

// stallLimit is how long a browser may take over one piece of a download, before it loses the connection.
const stallLimit = time.Minute

// download writes a large response, and gives up on a browser that has stopped reading.
type download struct {
	http.ResponseWriter
	started bool
}

func (d *download) Write(data []byte) (int, error) {
	d.started = true
	// A writer that has no deadlines, such as a test's, needs none.
	_ = http.NewResponseController(d.ResponseWriter).SetWriteDeadline(time.Now().Add(stallLimit))
	return d.ResponseWriter.Write(data)
}
