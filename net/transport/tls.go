//go:build !js

package transport

import "crypto/tls"

// tlsConfig is crypto/tls's Config, except in a browser, whose download that package would only enlarge.
type tlsConfig = tls.Config
