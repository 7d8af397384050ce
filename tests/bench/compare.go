//go:build unix

package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

//go:embed colyseus/*.mjs colyseus/*.json
var peerFiles embed.FS

var comparedWorkloads = []string{"world", "arena", "scripted", "rooms"}

// compare runs Colyseus and gamehost in turn, and prints medians, with the median of each round's ratio.
func compare(seconds float64, rounds int) error {
	temp, err := os.MkdirTemp("", "gamehost-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	if err := os.CopyFS(temp, peerFiles); err != nil {
		return err
	}
	folder := filepath.Join(temp, "colyseus")
	if _, err := runIn(folder, "npm", "ci", "--no-audit", "--no-fund"); err != nil {
		return err
	}
	type row struct{ peer, udp, ws []result }
	rows := map[string]row{}
	for range rounds {
		peers := map[string]result{}
		for _, name := range comparedWorkloads {
			w := workloads[name]
			if _, done := peers[w.Peer]; !done {
				if peers[w.Peer], err = measurePeer(folder, w.Peer, seconds); err != nil {
					return err
				}
			}
			var ours [2]result
			for i := range ours {
				if ours[i], err = measure(run{Name: name, workload: w, Seconds: seconds, WebSocket: i == 1, JoiningAtOnce: joiningAtOnce}); err != nil {
					return err
				}
			}
			fmt.Fprintf(os.Stderr, "Colyseus %+v\nUDP %+v\nWebSocket %+v\n", peers[w.Peer], ours[0], ours[1])
			rows[name] = row{append(rows[name].peer, peers[w.Peer]), append(rows[name].udp, ours[0]), append(rows[name].ws, ours[1])}
		}
	}
	fmt.Println("| Workload | Figure | Colyseus | gamehost, UDP | Ratio | gamehost, WebSocket | Ratio |\n|---|---|---|---|---|---|---|")
	for _, name := range comparedWorkloads {
		for _, f := range figures {
			r := rows[name]
			fmt.Printf("| `%s` | %s | %.3g | %.3g | %.2f | %.3g | %.2f |\n", name, f.name, f.median(r.peer, nil),
				f.median(r.udp, nil), f.median(r.udp, r.peer), f.median(r.ws, nil), f.median(r.ws, r.peer))
		}
	}
	return nil
}

type figure struct {
	name string
	of   func(result) float64
}

var figures = []figure{
	{"CPU, ms a tick", func(r result) float64 { return r.CPUMsPerTick }},
	{"KB/s to a client", func(r result) float64 { return r.BytesPerClientPerSec / 1000 }},
	{"Memory, MB", func(r result) float64 { return r.RSSMB }},
	{"Start and joins, CPU s", func(r result) float64 { return r.SetupCPUSec }},
}

// median is that of the figure, or with over that of its ratio in each round.
func (f figure) median(results, over []result) float64 {
	values := make([]float64, len(results))
	for i, r := range results {
		if values[i] = f.of(r); over != nil {
			values[i] /= f.of(over[i])
		}
	}
	return median(values)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

func measurePeer(folder, name string, seconds float64) (measured result, err error) {
	output, err := runIn(folder, "node", "run.mjs", name, fmt.Sprint(seconds))
	if err == nil {
		lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
		err = json.Unmarshal(lines[len(lines)-1], &measured)
	}
	return measured, err
}

func runIn(folder, program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = folder, os.Stderr, append(os.Environ(), "QUANT=1")
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return output, nil
}
