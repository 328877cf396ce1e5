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
	// Output:
	// order cannot be undone.
	// turn.rb:1 wants to call order [ModifiesData]
	//   on Tool order
	//   which is Tool order (Elevated)
	//   with data from Tool stock (Elevated), read at turn.rb:1
	//   steered by Tool stock (Elevated), which was shown or decided a branch at turn.rb:1
	//   irreversible-change asks. Severity Warning, reversible: No.
	//   count: 10
	//   item: "tea"
	// Allow it? [y/n] ordered [10 tea]
}
