//go:build !unix

// Package testpostgres gives a test binary a PostgreSQL cluster of its own, on Unix.
package testpostgres

import "testing"

// NewDatabase skips the test.
func NewDatabase(t testing.TB) string {
	t.Skip("the tests start PostgreSQL only on Unix")
	return ""
}

// Stop does nothing.
func Stop() {}
