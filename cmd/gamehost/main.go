// Command gamehost runs, joins and tests multiplayer games that are written in Lua.
package main

import "os"

func main() { os.Exit(execute(newRootCommand(), os.Args[1:])) }
