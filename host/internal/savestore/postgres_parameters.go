package savestore

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// applyClientParameters handles those of libpq's parameters that the driver does not know, and would
// send to the server as settings. The server refuses the others by name.
func applyClientParameters(settings *pgconn.Config) error {
	parameters := settings.RuntimeParams
	parameters["application_name"] = cmp.Or(parameters["application_name"], parameters["fallback_application_name"], "gamehost")
	delete(parameters, "fallback_application_name")
	// PostgreSQL itself has ignored this since version 14.
	delete(parameters, "sslcompression")
	// The driver has no GSS encryption, which meets both of these.
	if mode := parameters["gssencmode"]; mode == "disable" || mode == "prefer" {
		delete(parameters, "gssencmode")
	}
	keepAlive, err := takeKeepAlive(parameters)
	dialer := &net.Dialer{Timeout: settings.ConnectTimeout, KeepAliveConfig: keepAlive}
	if !keepAlive.Enable {
		dialer.KeepAlive = -1
	}
	settings.DialFunc = dialer.DialContext
	return err
}

// takeKeepAlive removes the four parameters for TCP keepalives. A time or a count of 0 takes its default.
func takeKeepAlive(parameters map[string]string) (net.KeepAliveConfig, error) {
	numbers := map[string]int{"keepalives": 1}
	for _, name := range []string{"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"} {
		text, given := parameters[name]
		if !given {
			continue
		}
		number, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return net.KeepAliveConfig{}, fmt.Errorf("%s must be a whole number", name)
		}
		numbers[name] = int(number)
		delete(parameters, name)
	}
	return net.KeepAliveConfig{
		Enable:   numbers["keepalives"] != 0,
		Idle:     time.Duration(numbers["keepalives_idle"]) * time.Second,
		Interval: time.Duration(numbers["keepalives_interval"]) * time.Second,
		Count:    numbers["keepalives_count"],
	}, nil
}
