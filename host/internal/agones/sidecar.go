package agones

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// PortVariable is set by Agones in a game server's container.
const PortVariable = "AGONES_SDK_HTTP_PORT"

const (
	callTimeout = 2 * time.Second
	// Kubernetes stores no object as large as this.
	maxMessageSize = 4 << 20
	maxErrorSize   = 512
)

// Sidecar is the REST API of the SDK server that Agones runs in the same pod.
type Sidecar struct {
	address string
	client  http.Client
}

// NewSidecar takes the value of PortVariable.
func NewSidecar(port string) (*Sidecar, error) {
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, fmt.Errorf("%s must be a port from 1 to 65535, not %.32q; unset it to run without Agones", PortVariable, port)
	}
	return &Sidecar{address: "127.0.0.1:" + port, client: http.Client{
		Transport:     &http.Transport{},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// gameServer is what a host reads of its GameServer. The API writes 64-bit numbers as strings.
type gameServer struct {
	Meta struct {
		Name      string            `json:"name"`
		DeletedAt int64             `json:"deletion_timestamp,string"`
		Labels    map[string]string `json:"labels"`
	} `json:"object_meta"`
	Status struct {
		State    string `json:"state"`
		Counters map[string]struct {
			Capacity int64 `json:"capacity,string"`
		} `json:"counters"`
	} `json:"status"`
}

func (g *gameServer) isAllocated() bool { return g.Status.State == "Allocated" }
func (g *gameServer) isEnding() bool    { return g.Status.State == "Shutdown" || g.Meta.DeletedAt != 0 }

// isTaken is true where a call of /ready would offer a server that somebody has a claim to.
func (g *gameServer) isTaken() bool {
	return g.isAllocated() || g.isEnding() || g.Status.State == "Reserved"
}

// open returns the body of a successful response.
func (s *Sidecar) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+s.address+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", method, path, err)
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		text, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorSize)) // the status alone will do
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, bytes.TrimSpace(text))
	}
	return response.Body, nil
}

func (s *Sidecar) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	answer, err := s.open(ctx, method, path, body)
	if err != nil {
		return nil, err
	}
	defer answer.Close()
	return io.ReadAll(io.LimitReader(answer, maxMessageSize))
}

func (s *Sidecar) post(ctx context.Context, path string) error {
	_, err := s.call(ctx, http.MethodPost, path, []byte("{}"))
	return err
}

func (s *Sidecar) gameServer(ctx context.Context) (*gameServer, error) {
	answer, err := s.call(ctx, http.MethodGet, "/gameserver", nil)
	if err != nil {
		return nil, err
	}
	var server gameServer
	if err := json.Unmarshal(answer, &server); err != nil {
		return nil, fmt.Errorf("GET /gameserver: %w", err)
	}
	return &server, nil
}

func (s *Sidecar) setCount(ctx context.Context, counter string, count int64) error {
	_, err := s.call(ctx, http.MethodPatch, "/v1beta1/counters/"+counter, fmt.Appendf(nil, `{"count":"%d"}`, count))
	return err
}

// watch reports each version of the GameServer until the stream breaks, and returns why it did.
func (s *Sidecar) watch(ctx context.Context, changed func(*gameServer)) error {
	stream, err := s.open(ctx, http.MethodGet, "/watch/gameserver", nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	limited := &io.LimitedReader{R: stream}
	for decoder := json.NewDecoder(limited); ; {
		var message struct {
			Result *gameServer     `json:"result"`
			Error  json.RawMessage `json:"error"`
		}
		limited.N = maxMessageSize
		if err := decoder.Decode(&message); err != nil {
			return fmt.Errorf("GET /watch/gameserver: %w", err)
		}
		if message.Result == nil {
			return fmt.Errorf("GET /watch/gameserver: the stream failed: %.*s", maxErrorSize, message.Error)
		}
		changed(message.Result)
	}
}
