// Package web is the page that players open, with all that it loads.
package web

import (
	"embed"
	"io/fs"
)

//go:embed page
var embedded embed.FS

// Page holds index.html and the client/ folder that it loads.
var Page, _ = fs.Sub(embedded, "page") // the name is valid
