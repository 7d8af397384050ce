// Package webclient is the client that players run in a browser, compiled to WebAssembly. The gamehost
// command builds it by itself. A program that has native classes builds its own, from a main such as:
//
//	func main() { webclient.Run(webclient.Options{Classes: game.Classes}) }
package webclient

import "github.com/gamehost/gamehost/runtime/engine"

// Options are what a Go program gives its browser client.
type Options struct {
	// Classes are the same Go classes that the server has.
	Classes []*engine.Class
}

// Run serves the page that loaded the program, and never returns. It needs GOOS=js and GOARCH=wasm.
func Run(options Options) { run(options) }
