// Package endpoint holds what the server's and the client's net drivers share: the join request,
// the addresses of objects, the lookup of RPCs, the limits on calls, and the counters of traffic.
package endpoint

import "time"

// InterpolationDelay is how many seconds behind the server a client shows simulated proxies. At 30 frames
// a second, it can lose two packets in a row and still have a pose to move towards.
const InterpolationDelay = 0.1

// ScriptFailure starts the reason that a client closes with when it cannot run the scripts that it was sent.
const ScriptFailure = "cannot run the server's scripts: "

// Duration converts the drivers' time, which is in seconds, to the session's.
func Duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
