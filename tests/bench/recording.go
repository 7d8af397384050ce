//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
)

// compareRecording runs a server that records beside one that does not. They run at the same time,
// since a machine's speed drifts by more than the difference between them.
func compareRecording(seconds float64, rounds int) error {
	for _, name := range []string{"arena", "rooms"} {
		var ratios []float64
		for range rounds {
			plain, recorded, err := measurePair(run{Name: name, workload: workloads[name], Seconds: seconds, JoiningAtOnce: joiningAtOnce})
			if err != nil {
				return err
			}
			ratios = append(ratios, recorded.CPUMsPerTick/plain.CPUMsPerTick)
			fmt.Printf("%s: %.2f ms a tick, and %.2f recorded\n", name, plain.CPUMsPerTick, recorded.CPUMsPerTick)
		}
		slices.Sort(ratios)
		fmt.Printf("%s: recording takes %.3f times the CPU, by the median\n", name, ratios[len(ratios)/2])
	}
	return nil
}

func measurePair(r run) (plain, recorded result, err error) {
	recording := r
	if recording.Record, err = os.MkdirTemp("", "bench-recordings"); err != nil {
		return plain, recorded, err
	}
	defer os.RemoveAll(recording.Record)
	var plainErr error
	var measuring sync.WaitGroup
	measuring.Go(func() { plain, plainErr = measure(r) })
	recorded, err = measure(recording)
	measuring.Wait()
	if files, _ := os.ReadDir(recording.Record); err == nil && len(files) != r.Rooms {
		err = fmt.Errorf("%d rooms left %d recordings", r.Rooms, len(files))
	}
	return plain, recorded, errors.Join(err, plainErr)
}
