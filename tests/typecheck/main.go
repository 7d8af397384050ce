// Typecheck checks that the module's code is sound for the operating systems that it is given, as in
// "go run ./tests/typecheck windows darwin". Compiling every dependency for each would take minutes.
package main

import (
	"fmt"
	"os"

	"golang.org/x/tools/go/packages"
)

func main() {
	for _, system := range os.Args[1:] {
		config := &packages.Config{Mode: packages.LoadAllSyntax, Env: append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")}
		loaded, err := packages.Load(config, "./...")
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		if packages.PrintErrors(loaded) > 0 {
			fmt.Fprintln(os.Stderr, "The code does not compile for", system)
			os.Exit(1)
		}
	}
}
