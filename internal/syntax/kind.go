// Package syntax holds what the lexer and the parser share: the kinds of token,
// variable scopes and limits.
package syntax

import "github.com/alecthomas/participle/v2/lexer"

// Kind is the type of a token.
type Kind = lexer.TokenType

// The kinds of token. Zero is none of them, so it marks an absent token.
const (
	// Tokens that end a statement or the input.

	Illegal Kind = iota + 1 // stands where the lexer failed
	Term                    // a newline or semicolon
	Data                    // the text after __END__

	// Names and literals.

	Ident       // a local, or a method without a receiver
	MethodIdent // an identifier that ends in ? or !
	Const
	MethodName // after a dot or def
	InstanceVar
	ClassVar
	Global
	Number  // without underscores
	Keyword // one that is a whole expression, such as nil or retry
	String  // decoded, and without interpolation
	Symbol
	Label
	StringLabel // a quoted label without interpolation

	// The parts of a literal that takes more than one token.

	Quote      // its value is one of the Quote constants
	LabelQuote // opens a label with interpolation
	Text
	WordBreak // ends an element of %w or %i
	InterpOpen
	InterpClose
	QuoteEnd // its value is a regexp's flags

	// Operators.

	Operator // binary
	Unary
	Range
	Beginless // .. or ... before an operand
	Question
	Colon
	Assign
	OpAssign
	Splat
	DoubleSplat
	BlockPass
	Forward // ... as a parameter or argument
	Arrow   // => in a hash, a rescue clause or a pattern
	Match   // => or in, before a one-line pattern
	PatternOr
	Pin
	Inherits
	EndlessAssign // the = of a method without end
	Logic         // and, or
	Not
	Defined
	KeywordCall // not or defined? directly before a parenthesis
	Modifier    // if, unless, while or until after a statement
	RescueModifier

	// Punctuation.

	Comma
	TrailingComma
	Dot // . or &.
	Scope
	TopScope
	LParen
	CallParen
	RParen
	LBracket
	Index
	RBracket
	LBrace
	RBrace
	BlockOpen    // { or do, for the call just before it
	CommandBlock // { or do, for the command whose arguments it ends
	BlockClose
	ParamsOpen // zero-width before parameters without brackets
	ParamsClose
	Command      // zero-width, before arguments without parentheses
	InnerCommand // a Command among another's arguments, which takes no do block
	Lambda

	// Keywords.

	If // or unless
	Elsif
	Else
	Then
	While // or until
	For
	ForIn
	LoopDo
	Case
	When
	In
	Begin
	Rescue
	Ensure
	End
	Def
	Class
	SingletonClass // class <<
	Module
	Alias
	Undef
	Jump // return, break or next
	Super
	Yield
	Phase // BEGIN or END
)

// The values of a [Quote] token.
const (
	QuoteString  = `"`
	QuoteSymbol  = `:"`
	QuoteShell   = "`"
	QuoteRegexp  = "/"
	QuoteWords   = "%w"
	QuoteSymbols = "%i"
)

// Symbols returns each kind by the name that the grammar calls it.
func Symbols() map[string]Kind {
	return map[string]Kind{
		"EOF":     lexer.EOF,
		"Illegal": Illegal, "Term": Term, "Data": Data,
		"Ident": Ident, "MethodIdent": MethodIdent, "Const": Const, "MethodName": MethodName, "InstanceVar": InstanceVar,
		"ClassVar": ClassVar, "Global": Global, "Number": Number, "Keyword": Keyword, "String": String,
		"Symbol": Symbol, "Label": Label, "StringLabel": StringLabel,
		"Quote": Quote, "LabelQuote": LabelQuote, "Text": Text, "WordBreak": WordBreak, "InterpOpen": InterpOpen,
		"InterpClose": InterpClose, "QuoteEnd": QuoteEnd,
		"Operator": Operator, "Unary": Unary, "Range": Range, "Beginless": Beginless, "Question": Question,
		"Colon": Colon, "Assign": Assign, "OpAssign": OpAssign, "Splat": Splat, "DoubleSplat": DoubleSplat,
		"BlockPass": BlockPass, "Forward": Forward, "Arrow": Arrow, "Match": Match, "PatternOr": PatternOr,
		"Pin": Pin, "Inherits": Inherits, "EndlessAssign": EndlessAssign, "Logic": Logic, "Not": Not,
		"Defined": Defined, "KeywordCall": KeywordCall, "Modifier": Modifier, "RescueModifier": RescueModifier,
		"Comma": Comma, "TrailingComma": TrailingComma, "Dot": Dot, "Scope": Scope, "TopScope": TopScope,
		"LParen": LParen, "CallParen": CallParen, "RParen": RParen, "LBracket": LBracket, "Index": Index,
		"RBracket": RBracket, "LBrace": LBrace, "RBrace": RBrace, "BlockOpen": BlockOpen, "CommandBlock": CommandBlock,
		"BlockClose": BlockClose, "ParamsOpen": ParamsOpen, "ParamsClose": ParamsClose, "Command": Command, "InnerCommand": InnerCommand,
		"Lambda": Lambda,
		"If":     If, "Elsif": Elsif, "Else": Else, "Then": Then, "While": While,
		"For": For, "ForIn": ForIn, "LoopDo": LoopDo, "Case": Case, "When": When,
		"In": In, "Begin": Begin, "Rescue": Rescue, "Ensure": Ensure, "End": End,
		"Def": Def, "Class": Class, "SingletonClass": SingletonClass, "Module": Module, "Alias": Alias,
		"Undef": Undef, "Jump": Jump, "Super": Super, "Yield": Yield, "Phase": Phase,
	}
}
