package main

func Example() {
	main()
	// Output:
	// cleanup.rb: ReadsFiles + DeletesFiles, Error, not reversible
	//
	// Worst path:
	//   block of each at line 3 (repeats)
	//   └─ if at line 4
	//      └─ delete_file "a.log" or "b.log" at line 4: DeletesFiles, Error, not reversible
	//
	// Findings:
	//   line 4  Error  delete_file "a.log" or "b.log"  DeletesFiles, iterated
	//   line 4  Info   read_file "a.log" or "b.log"    ReadsFiles, iterated
	// Not run.
}
