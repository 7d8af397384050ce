// The browser client of a game that has no native classes. The gamehost command builds it when a page first asks.
package main

import "github.com/gamehost/gamehost/host/webclient"

func main() { webclient.Run(webclient.Options{}) }
