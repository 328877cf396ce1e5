package parser

// Every rule is decided by its first token. Tags name kinds of token and never
// quote text, because participle would match that inside a string as well.
// Fields of the types statement, expression, arg, endlessBody, operand and atom call the hook.

type source struct {
	statements
	Data token `parser:"@Data?"`
}

type statements struct {
	Stmts []statement `parser:"Term? (@@ (Term @@?)*)?"`
}

type group struct {
	Open struct{} `parser:"LParen"`
	statements
	Close struct{} `parser:"RParen"`
}

// Control flow.

type ifExpr struct {
	Cond expression `parser:"If @@ (Term Then? | Then)"`
	statements
	Elsifs []elsifClause `parser:"@@*"`
	Else   *elseClause   `parser:"@@? End"`
}

type elsifClause struct {
	Keyword token      `parser:"@Elsif"`
	Cond    expression `parser:"@@ (Term Then? | Then)"`
	statements
}

type elseClause struct {
	Keyword token `parser:"@Else"`
	statements
}

type whileExpr struct {
	Cond expression `parser:"While @@ (Term | LoopDo)"`
	statements
	Close struct{} `parser:"End"`
}

type forExpr struct {
	Targets    statement  `parser:"For @@"`
	Collection expression `parser:"ForIn @@ (Term | LoopDo)"`
	statements
	Close struct{} `parser:"End"`
}

type caseExpr struct {
	Subject expression   `parser:"Case @@? Term?"`
	Whens   []whenClause `parser:"( @@+"`
	Ins     []lazyIn     `parser:"| @@+ )"`
	Else    *elseClause  `parser:"@@? End"`
}

type whenClause struct {
	Keyword token    `parser:"@When"`
	Values  []listed `parser:"@@ (Comma @@)* (Term Then? | Then)"`
	statements
}

// listed is one of the values after when or rescue.
type listed struct {
	Splat token `parser:"( @Splat"`
	Many  arg   `parser:"  @@"`
	One   arg   `parser:"| @@ )"`
}

type beginExpr struct {
	Open struct{} `parser:"Begin"`
	guarded
	Close struct{} `parser:"End"`
}

// guarded is a body that may have rescue, else and ensure clauses.
type guarded struct {
	statements
	Handlers lazyHandlers `parser:"@@"`
}

type handlerClauses struct {
	Rescues []rescueClause `parser:"@@*"`
	Else    *elseClause    `parser:"@@?"`
	Ensure  *ensureClause  `parser:"@@?"`
}

type rescueClause struct {
	Keyword token    `parser:"@Rescue"`
	Classes []listed `parser:"(@@ (Comma @@)*)?"`
	Target  operand  `parser:"(Arrow @@)? (Term Then? | Then)"`
	statements
}

type ensureClause struct {
	Open struct{} `parser:"Ensure"`
	statements
}

// Definitions.

type defExpr struct {
	Singleton atom        `parser:"Def (@@ Dot)?"`
	Name      string      `parser:"@MethodName"`
	Params    lazyParams  `parser:"@@"`
	Endless   endlessBody `parser:"( EndlessAssign @@ |"`
	guarded
	Close struct{} `parser:"End )"`
}

// classExpr is a class or a module.
type classExpr struct {
	Path  operand    `parser:"(Class | Module) @@"`
	Super expression `parser:"(Inherits @@ Term)?"`
	guarded
	Close struct{} `parser:"End"`
}

type singletonExpr struct {
	Target expression `parser:"SingletonClass @@ Term"`
	guarded
	Close struct{} `parser:"End"`
}

type aliasExpr struct {
	New atom `parser:"Alias @@"`
	Old atom `parser:"@@"`
}

type undefExpr struct {
	Names []atom `parser:"Undef @@ (Comma @@)*"`
}

// phaseExpr is BEGIN { } or END { }.
type phaseExpr struct {
	Open token `parser:"Phase @BlockOpen"`
	statements
	Close struct{} `parser:"BlockClose"`
}

// Blocks and parameters.

type block struct {
	Open   struct{}   `parser:"(BlockOpen | CommandBlock)"`
	Params lazyParams `parser:"@@"`
	guarded
	Close struct{} `parser:"BlockClose"`
}

type lambdaExpr struct {
	Params lazyParams `parser:"Lambda @@ BlockOpen"`
	guarded
	Close struct{} `parser:"BlockClose"`
}

type paramList struct {
	Open     token   `parser:"@ParamsOpen"`
	Params   []param `parser:"(@@ (Comma @@)*"`
	Trailing token   `parser:"@TrailingComma? )?"`
	Locals   []name  `parser:"(Term @@ (Comma @@)*)? ParamsClose"`
}

type param struct {
	Name    token      `parser:"  @Ident"`
	Default arg        `parser:"  (Assign @@)?"`
	Label   token      `parser:"| @Label"`
	Value   arg        `parser:"  @@?"`
	Prefix  token      `parser:"| @(Splat | DoubleSplat | BlockPass | Forward)"`
	Rest    token      `parser:"  @(Ident | Keyword)?"`
	Nested  *paramList `parser:"| @@"`
}

type name struct {
	Token token `parser:"@Ident"`
}

// Arguments and collections.

type parenArguments struct {
	Args     []argument `parser:"CallParen (@@ (Comma @@)*"`
	Trailing bool       `parser:"@TrailingComma? )? RParen"`
}

type indexArguments struct {
	Args []argument `parser:"Index (@@ (Comma @@)* TrailingComma?)? RBracket"`
}

type commandArguments struct {
	Args []argument `parser:"(Command | InnerCommand) @@ (Comma @@)*"`
}

type arrayLiteral struct {
	Args []argument `parser:"LBracket (@@ (Comma @@)* TrailingComma?)? RBracket"`
}

type hashLiteral struct {
	Args []argument `parser:"LBrace (@@ (Comma @@)* TrailingComma?)? RBrace"`
}

// argument is one element of an argument list, an array or a hash.
type argument struct {
	Plain   arg     `parser:"  @@"`
	Mapped  arg     `parser:"  (Arrow @@)?"`
	Prefix  token   `parser:"| ( @(Label | BlockPass | Splat | DoubleSplat | StringLabel | Forward)"`
	Dynamic *quoted `parser:"  | @@ )"`
	Value   arg     `parser:"  @@?"`
}

// quoted is a string with interpolation, or any other literal made of parts.
type quoted struct {
	Open  token  `parser:"@(Quote | LabelQuote)"`
	Parts []part `parser:"@@*"`
	Flags string `parser:"@QuoteEnd"`
}

type part struct {
	Token token `parser:"@(Text | WordBreak) | @InterpOpen"`
	statements
	Close struct{} `parser:"InterpClose"`
}

// Patterns.

type inClause struct {
	Keyword  token       `parser:"@In"`
	Patterns patternList `parser:"@@"`
	Modifier token       `parser:"( @Modifier"`
	Guard    expression  `parser:"  @@ )? (Term Then? | Then)"`
	statements
}

type patternList struct {
	Items    []patternItem `parser:"@@ (Comma @@)*"`
	Trailing bool          `parser:"@TrailingComma?"`
}

type patternItem struct {
	Prefix token    `parser:"  @(Label | StringLabel | Splat | DoubleSplat)"`
	Value  *pattern `parser:"  @@?"`
	Plain  *pattern `parser:"| @@"`
}

type pattern struct {
	Choices []patternPrimary `parser:"@@ (PatternOr @@)*"`
	Names   []name           `parser:"(Arrow @@)*"`
}

type patternPrimary struct {
	Path   []token      `parser:"( @(TopScope? Const (Scope Const)*)"`
	Open   token        `parser:"  ( @(CallParen | Index)"`
	Inside *patternList `parser:"    @@? (RParen | RBracket) )? )"`
	Bare   token        `parser:"| @(LBracket | LBrace)"`
	Items  *patternList `parser:"  @@? (RBracket | RBrace)"`
	Group  *pattern     `parser:"| LParen @@ RParen"`
	Pinned atom         `parser:"| Pin @@"`
	Upto   token        `parser:"| @Beginless"`
	Limit  atom         `parser:"  @@"`
	Value  atom         `parser:"| @@"`
	Range  token        `parser:"  ( @Range"`
	End    atom         `parser:"    @@? )?"`
}
