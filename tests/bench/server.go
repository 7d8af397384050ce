//go:build unix

package main

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

//go:embed game
var gameFiles embed.FS

// server is the real host, with a hook after each frame.
type server struct {
	run       run
	profiling bool

	mutex  sync.Mutex
	frames int
	times  []time.Duration
	// inEachRoom runs once in each room that is not yet in visited.
	inEachRoom func(*engine.Engine)
	visited    map[*engine.Engine]bool
}

type serverSample struct {
	Now         time.Time
	Frames      int
	CPU, System time.Duration
	P99         time.Duration
	RSS, Allocs uint64
}

func (s *server) start(j job) (any, error) {
	s.run = j.Run
	files, _ := fs.Sub(gameFiles, "game") // the name is valid
	game, err := host.EmbeddedGame(files, "bench")
	if err != nil {
		return nil, err
	}
	settings := config.Default()
	settings.Listen, settings.HTTP, settings.Admin = "127.0.0.1:0", "127.0.0.1:0", ""
	settings.Production, settings.Seed, settings.MaxPlayers, settings.Log.Level = true, new(int64(1)), s.run.Clients, slog.LevelWarn
	settings.Record = s.run.Record
	// Ten times the actors need more than the default budget, and one call spawns them all.
	settings.Net.BytesPerSecond, settings.Lua.Time, settings.Lua.Memory = 0, time.Minute, 8<<30
	settings.Options = config.Options{
		"Actors": float64(s.run.Actors), "Moving": float64(s.run.Moving), "Size": s.run.Size, "Hurt": s.run.Hurt,
		"Culled": s.run.Culled, "Scripted": s.run.Scripted, "IdleSize": cmp.Or(s.run.IdleSize, s.run.Size),
	}
	h, err := host.New(game, settings, host.Options{Output: os.Stderr, AfterFrame: s.afterFrame})
	if err != nil {
		return nil, err
	}
	failed := make(chan error, 1)
	go func() { failed <- h.Run(context.Background()) }()
	select {
	case err := <-failed:
		return nil, err
	case <-h.Ready():
		return h.Addresses(), nil
	}
}

func (s *server) afterFrame(e *engine.Engine, took time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.frames, s.times = s.frames+1, append(s.times, took)
	if s.inEachRoom != nil && !s.visited[e] && e.World() != nil {
		s.visited[e] = true
		s.inEachRoom(e)
	}
}

func (s *server) visitRooms(f func(*engine.Engine)) {
	s.mutex.Lock()
	s.inEachRoom, s.visited = f, map[*engine.Engine]bool{}
	for len(s.visited) < s.run.Rooms {
		s.mutex.Unlock()
		time.Sleep(10 * time.Millisecond)
		s.mutex.Lock()
	}
	s.inEachRoom = nil
	s.mutex.Unlock()
}

func (s *server) answer(question string) (any, error) {
	faults, views := 0, map[string]view{}
	switch question {
	case askFreeze:
		pprof.StopCPUProfile()
		s.visitRooms(func(e *engine.Engine) {
			gameplay.GameOf(e.World()).Mode().Call("Freeze")
			faults += e.FaultCount()
		})
		if faults > 0 {
			return nil, fmt.Errorf("scripts failed %d times", faults)
		}
		return true, nil
	case askState:
		s.visitRooms(func(e *engine.Engine) {
			for _, pc := range gameplay.GameOf(e.World()).PlayerControllers() {
				if name := pc.PlayerState().PlayerName(); decodes(name) {
					views[name] = viewOf(pc)
				}
			}
		})
		return views, nil
	default:
		return s.sample()
	}
}

func (s *server) sample() (any, error) {
	if s.run.Profile != "" && !s.profiling {
		file, err := os.Create(s.run.Profile)
		if err == nil {
			err = pprof.StartCPUProfile(file)
		}
		if s.profiling = true; err != nil {
			return nil, err
		}
	}
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		return nil, err
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	sample := serverSample{
		Now: time.Now(), Frames: s.frames, RSS: residentBytes(memory), Allocs: memory.Mallocs,
		CPU: time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), System: time.Duration(usage.Stime.Nano()),
	}
	if slices.Sort(s.times); len(s.times) > 0 {
		sample.P99 = s.times[len(s.times)*99/100]
	}
	s.times = s.times[:0]
	return sample, nil
}

// residentBytes falls back on what Go has from the system, where there is no /proc.
func residentBytes(memory runtime.MemStats) uint64 {
	var size, pages uint64
	text, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(text), &size, &pages); err != nil {
		return memory.Sys - memory.HeapReleased
	}
	return pages * uint64(os.Getpagesize())
}
