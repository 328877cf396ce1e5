package main

func Example() {
	main()
	// Output:
	// page 1: 2 orders so far
	// page 2: 4 orders so far
	// page 3: 6 orders so far
	// saved orders.csv
	// id,total
	// 1,12.5
	// 2,40
	// 3,12.5
	// 4,40
	// 5,12.5
	// 6,40
	// leak.rb: Net::HTTP.get rejected by the rule no-secret-to-network
}
