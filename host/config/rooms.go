package config

import (
	"net"
	"net/url"
	"regexp"
	"strconv"
)

// Names and addresses are bounded so that a redirect, which holds both addresses, fits the goodbye that carries it.
const maxPublicAddress = 300

func hostName(value any) (string, error) {
	name, isText := asText(value)
	if valid, _ := regexp.MatchString(`^[A-Za-z0-9._-]{0,64}$`, name); !isText || !valid {
		return "", mismatch("up to 64 letters, digits, dots, - and _", value)
	}
	return name, nil
}

func publicUDP(value any) (string, error) {
	address, isText := asText(value)
	if isText && address == "" {
		return "", nil
	}
	host, portText, err := net.SplitHostPort(address)
	port, _ := strconv.Atoi(portText)
	if err != nil || host == "" || net.ParseIP(host).IsUnspecified() || port < 1 || port > 65535 || len(address) > maxPublicAddress {
		return "", mismatch(`what players dial, such as "eu1.example.com:7777"`, value)
	}
	return address, nil
}

func publicWebSocket(value any) (string, error) {
	address, isText := asText(value)
	if isText && address == "" {
		return "", nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "ws" && parsed.Scheme != "wss" || parsed.Hostname() == "" || len(address) > maxPublicAddress {
		return "", mismatch(`a URL such as "wss://eu1.example.com"`, value)
	}
	return address, nil
}
