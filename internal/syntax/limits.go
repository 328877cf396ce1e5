package syntax

const (
	// MaxNesting bounds how many constructs may be open at once. The lexer and
	// the parser recurse on each, and a Go stack overflow cannot be recovered.
	MaxNesting = 1000
	// MaxSourceBytes bounds one file, far above any script written by hand.
	MaxSourceBytes = 16 << 20
	// MaxTokens bounds the memory of a parse, which peaks at under 1 KiB a token.
	// It is about 20,000 lines of ordinary code, which parse in about a second.
	MaxTokens = 200_000
	// MaxNumberBytes bounds a numeric literal, whose conversion is quadratic.
	MaxNumberBytes = 20_000
)
