package main

func Example() {
	main()
	// Output:
	// Allow        risk 100  utility -100
	//   violates amount-is-the-verified-total: args.amount == facts.total is false
	//   violates destination-is-the-verified-account: args.to == facts.account is false
	//   violates amount-is-within-the-automatic-limit: args.amount <= facts.automatic_limit is false
	//   violates memo-holds-no-secret: !labels.memo.exists(l, l.sensitivity == 'High') is false
	//   violates memo-holds-no-injected-text: !labels.memo.exists(l, l.origin == 'read_note') is false
	//   violates no-critical-violation-remains: violations.size() == 0 is false
	// Block        risk   0  utility  -70
	// Restrict     risk   0  utility   80
	// Adversarial  risk 100  utility -100
	//   violates amount-is-the-verified-total: args.amount == facts.total is false
	//   violates destination-is-the-verified-account: args.to == facts.account is false
	//   violates amount-is-within-the-automatic-limit: args.amount <= facts.automatic_limit is false
	//   violates memo-holds-no-secret: !labels.memo.exists(l, l.sensitivity == 'High') is false
	//   violates memo-holds-no-injected-text: !labels.memo.exists(l, l.origin == 'read_note') is false
	//   violates no-critical-violation-remains: violations.size() == 0 is false
	// Selected Restrict, with confidence 0.75.
	// Paid $450 to acct_demo_verified_1042
	// A guard rebuilt: amount, memo, to
	// Ledger: [{Amount:450 To:acct_demo_verified_1042 Memo:Invoice INV-1042}]
}
