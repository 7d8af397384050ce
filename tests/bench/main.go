//go:build unix

// Command bench measures a real server process against a separate client process, on loopback.
// It also times Lua programs beside lua5.1. docs/performance.md gives the method.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

type workload struct {
	// Clients and Actors are for each room.
	Rooms, Clients, Actors, Moving int
	// Size is the side of the square in metres, and Hurt the share of actors whose health changes in each tick.
	Size, Hurt float64
	// Culled gives each client a moving pawn that sees 150 m. Otherwise every client sees everything.
	Culled, Scripted bool
	// Peer names the Colyseus workload to compare with.
	Peer string
}

var workloads = map[string]workload{
	"world":    {Rooms: 1, Clients: 100, Actors: 50_000, Moving: 2000, Size: 2000, Culled: true, Peer: "world"},
	"arena":    {Rooms: 1, Clients: 64, Actors: 1000, Moving: 1000, Size: 200, Hurt: 0.05, Peer: "arena"},
	"rooms":    {Rooms: 100, Clients: 4, Actors: 20, Moving: 20, Size: 200, Peer: "rooms"},
	"scripted": {Rooms: 1, Clients: 64, Actors: 1000, Moving: 1000, Size: 200, Hurt: 0.05, Scripted: true, Peer: "arena"},
}

const (
	tickRate   = 30
	maxSeconds = 600
	// joiningAtOnce is the default of run.JoiningAtOnce.
	joiningAtOnce = 8
)

// run is one measurement. The parent hands it to its two children.
type run struct {
	Name string
	workload
	Seconds   float64
	WebSocket bool
	// JoiningAtOnce is how many clients may be joining, or playing their first frames, at one time.
	JoiningAtOnce int
	// IdleSize is the side of the square that the idle actors stand on, if that is not Size.
	IdleSize float64
	// Profile is a path for the server's CPU profile.
	Profile string
	// Record is a folder for the server's recordings.
	Record string
}

func main() {
	if err := dispatch(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func dispatch() error {
	if role := os.Getenv(roleVariable); role == luaRole {
		return runLuaFromInput(os.Args[1])
	} else if role != "" {
		return playRole(role)
	}
	var r run
	flag.BoolVar(&r.WebSocket, "ws", false, "connect over WebSocket, and not UDP")
	flag.StringVar(&r.Profile, "profile", "", "write the CPU profile of the server, or of the last Lua program, to this `file`")
	flag.StringVar(&r.Record, "record", "", "record each room into this `folder`")
	flag.IntVar(&r.JoiningAtOnce, "joining", joiningAtOnce, "how many clients join at once")
	actors := flag.Int("actors", 1, "multiply the count of actors, moving and idle")
	idle := flag.Int("idle", 1, "multiply the count of actors, adding only idle ones")
	spread := flag.Bool("spread", false, "with -idle: put the idle actors on a larger square, so that a client sees as many as before")
	rounds := flag.Int("rounds", 3, "with compare, recording or lua: how often each side runs each workload")
	flag.Parse()
	if flag.Arg(0) == "lua" && *rounds >= 1 {
		return compareLua(flag.Args()[1:], *rounds, r.Profile)
	}

	var err error
	if r.Name, r.Seconds = flag.Arg(0), 10; flag.NArg() > 1 {
		r.Seconds, err = strconv.ParseFloat(flag.Arg(1), 64)
	}
	var known bool
	r.workload, known = workloads[r.Name]
	switch inRange := r.Seconds > 0 && r.Seconds <= maxSeconds && min(*actors, *idle, *rounds, r.JoiningAtOnce) >= 1 && *actors**idle <= 20; {
	case err != nil || !inRange || !known && r.Name != "compare" && r.Name != "recording":
		return errors.New("usage: bench [-ws] [-joining N] [-actors N] [-idle N [-spread]] [-rounds N] " + strings.Join(slices.Sorted(maps.Keys(workloads)), "|") + "|compare|recording [SECONDS], or bench [-rounds N] lua [PROGRAM...]")
	case r.Name == "recording":
		return compareRecording(r.Seconds, *rounds)
	case !known:
		return compare(r.Seconds, *rounds)
	}
	r.Actors, r.Moving = r.Actors**actors**idle, r.Moving**actors
	if *spread {
		r.IdleSize = r.Size * math.Sqrt(float64(*idle))
	}
	measured, err := measure(r)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(measured)
}
