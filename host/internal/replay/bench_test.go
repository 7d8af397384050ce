//go:build unix

package replay_test

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting"
)

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkReplay opens and plays a minute of the arena sample, with its bots and 8 clients who run, aim and shoot
// all the time. Its speed is by the process's CPU time, the collector's included.
func BenchmarkReplay(b *testing.B) {
	start := dedicated("arena")
	start.Net, start.Options = scripting.RigNet{Latency: 0.04, Loss: 0.01}, map[string]any{"ScoreLimit": 1000}
	path, _ := record(b, rig.Rig{Files: samples()}, start, func(g *rig.Game) {
		var clients []*rig.Client
		for range 8 {
			clients = append(clients, must(g.JoinClient(scripting.RigJoin{})))
		}
		for frame := range 60 * 30 {
			for i, c := range clients {
				heading := geom.Rotator{Yaw: float64(frame*2 + i*45)}.Forward()
				for key, value := range map[string]geom.Vector{"GamepadLeftStick": heading, "MousePosition": heading.Scale(10), "MouseLeft": {X: 1}} {
					viewport.Input{Key: key, Value: value}.Apply(c.Machine().Controller())
				}
			}
			g.Step(1.0 / 30)
		}
	})
	for name, options := range map[string]replay.Options{"recorded": {}, "edited": {Game: samples()}} {
		b.Run(name, func(b *testing.B) {
			seconds, before := 0.0, cpuTime(b)
			for b.Loop() {
				player, _ := playAll(b, path, options)
				if player.Difference() != nil {
					b.Fatal(player.Difference())
				}
				seconds += player.Duration()
			}
			b.ReportMetric(seconds/(cpuTime(b)-before).Seconds(), "x-real-time")
			b.ReportMetric(float64(must(os.Stat(path)).Size())/1000, "KB")
		})
	}
}
