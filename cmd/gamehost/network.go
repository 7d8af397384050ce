package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/net/transport"
)

const maxAddedDelay = 10 * time.Second

func addNetworkFlags(cmd *cobra.Command) {
	cmd.Flags().Duration("net-latency", 0, "delay each packet by `TIME`, each way, as in 75ms")
	cmd.Flags().Duration("net-jitter", 0, "delay each packet by up to `TIME` more")
	cmd.Flags().String("net-loss", "0", "lose this `SHARE` of the packets, as in 0.05 or 5%")
}

func networkConditions(cmd *cobra.Command) (c transport.Conditions, err error) {
	c.Latency, _ = cmd.Flags().GetDuration("net-latency")
	c.Jitter, _ = cmd.Flags().GetDuration("net-jitter")
	if min(c.Latency, c.Jitter) < 0 || max(c.Latency, c.Jitter) > maxAddedDelay {
		return c, usageError{fmt.Errorf("--net-latency and --net-jitter take a time from 0 to %s", maxAddedDelay)}
	}
	loss, _ := cmd.Flags().GetString("net-loss")
	loss, percent := strings.CutSuffix(loss, "%")
	if c.Loss, err = strconv.ParseFloat(loss, 64); percent {
		c.Loss /= 100
	}
	if inRange := c.Loss >= 0 && c.Loss <= 1; err != nil || !inRange {
		return c, usageError{errors.New("--net-loss takes a share from 0 to 1, or a percentage, as in 0.05 or 5%")}
	}
	return c, nil
}
