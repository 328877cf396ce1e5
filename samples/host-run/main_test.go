package main

import (
	"fmt"
	"log"
	"os"
)

func Example() {
	answers, person, err := os.Pipe()
	if err != nil {
		log.Fatal(err)
	}
	os.Stdin = answers
	fmt.Fprintln(person, "y")
	main()
	// Output: Allow order on line 1? [y/n] ordered [10 tea]
}
