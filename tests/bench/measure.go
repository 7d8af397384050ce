//go:build unix

package main

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/gamehost/gamehost/host"
)

const (
	warmUp = 5 * time.Second
	settle = 2 * time.Second
	// A run that takes this much longer than its seconds has hung.
	slack = 3 * time.Minute
)

// result has the keys of the peer's harness. A tick advances every room once.
type result struct {
	Workload             string  `json:"workload"`
	CPUMsPerTick         float64 `json:"cpuMsPerTick"`
	SystemMsPerTick      float64 `json:"systemMsPerTick"`
	BytesPerClientPerSec float64 `json:"bytesPerClientPerSec"`
	RSSMB                float64 `json:"rssMB"`
	AchievedHz           float64 `json:"achievedHz"`
	SetupCPUSec          float64 `json:"setupCpuSec"`
	// SetupTicks is how many ticks passed during the setup. Their CPU is part of SetupCPUSec.
	SetupTicks    int     `json:"setupTicks"`
	P99TickMs     float64 `json:"p99TickMs"`
	AllocsPerTick float64 `json:"allocsPerTick"`
	Check         struct {
		Visible                []int   `json:"visible"`
		BytesPerDecodingClient float64 `json:"bytesPerDecodingClientPerSec"`
	} `json:"check"`
}

type samples struct {
	server  serverSample
	clients clientsSample
}

func measure(r run) (measured result, err error) {
	seconds := time.Duration(r.Seconds * float64(time.Second))
	ctx, cancel := context.WithTimeout(context.Background(), seconds+slack)
	defer cancel()
	server, err := startChild(ctx, "server")
	if err != nil {
		return measured, err
	}
	defer server.stop()
	var addresses host.Addresses
	if err := server.ask(job{Run: r}, &addresses); err != nil {
		return measured, err
	}
	clients, err := startChild(ctx, "clients")
	if err != nil {
		return measured, err
	}
	defer clients.stop()
	if r.WebSocket {
		addresses.UDP = addresses.WebSocket
	}
	if err := clients.ask(job{r, addresses.UDP}, new(bool)); err != nil {
		return measured, err
	}
	var joined, before, after samples
	for i, into := range []*samples{&joined, &before, &after} {
		time.Sleep([]time.Duration{0, warmUp, seconds}[i])
		if err := cmp.Or(server.ask(askSample, &into.server), clients.ask(askSample, &into.clients)); err != nil {
			return measured, err
		}
	}
	measured = r.summarize(before, after)
	measured.SetupCPUSec = round(joined.server.CPU.Seconds())
	measured.SetupTicks = joined.server.Frames / r.Rooms

	if err := server.ask(askFreeze, new(bool)); err != nil {
		return measured, err
	}
	time.Sleep(settle)
	var onServer, onClients map[string]view
	if err := cmp.Or(server.ask(askState, &onServer), clients.ask(askState, &onClients)); err != nil {
		return measured, err
	}
	measured.Check.Visible, err = checkViews(onServer, onClients)
	return measured, err
}

func (r run) summarize(before, after samples) result {
	a, b := before.server, after.server
	ticks := float64(b.Frames-a.Frames) / float64(r.Rooms)
	msPerTick := func(d time.Duration) float64 { return round(d.Seconds() * 1000 / ticks) }
	perSecond := func(bytes uint64, clients int) float64 {
		return math.Round(float64(bytes) / ticks * tickRate / float64(clients))
	}
	measured := result{
		Workload: r.Name, CPUMsPerTick: msPerTick(b.CPU - a.CPU), SystemMsPerTick: msPerTick(b.System - a.System),
		BytesPerClientPerSec: perSecond(after.clients.Bytes-before.clients.Bytes, r.Rooms*r.Clients),
		RSSMB:                math.Round(float64(b.RSS) / (1 << 20)), AchievedHz: round(ticks / b.Now.Sub(a.Now).Seconds()),
		P99TickMs: round(b.P99.Seconds() * 1000), AllocsPerTick: round(float64(b.Allocs-a.Allocs) / ticks),
	}
	measured.Check.BytesPerDecodingClient = perSecond(after.clients.DecodedBytes-before.clients.DecodedBytes, decoding)
	return measured
}

func round(n float64) float64 { return math.Round(n*100) / 100 }
