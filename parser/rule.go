package parser

import (
	"errors"
	"sync"

	"github.com/alecthomas/participle/v2"
	plex "github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/lexer"
)

// rule is a production that the hook dispatches to. The hook breaks the
// grammar's cycles, so each rule is a small grammar of its own, and is built
// only when a script first uses its construct.
type rule[T any] struct {
	once    sync.Once
	parser  *participle.Parser[T]
	options []participle.ParseOption
}

func (r *rule[T]) build() {
	r.parser = participle.MustBuild[T](participle.Lexer(lexer.Definition{}), participle.UseLookahead(0))
	r.options = []participle.ParseOption{participle.AllowTrailing(true)}
}

// parse reads the production, which must come next.
func (r *rule[T]) parse(lex *plex.PeekingLexer) *T {
	r.once.Do(r.build)
	v, err := r.parser.ParseFromLexer(lex, r.options...)
	if err != nil {
		var wanted *participle.UnexpectedTokenError
		if errors.As(err, &wanted) {
			unexpected(lex, expectation(wanted.Message()))
		}
		unexpected(lex, "")
	}
	return v
}

var (
	sourceRule      rule[source]
	groupRule       rule[group]
	ifRule          rule[ifExpr]
	whileRule       rule[whileExpr]
	forRule         rule[forExpr]
	caseRule        rule[caseExpr]
	inRule          rule[inClause]
	beginRule       rule[beginExpr]
	handlersRule    rule[handlerClauses]
	defRule         rule[defExpr]
	classRule       rule[classExpr]
	singletonRule   rule[singletonExpr]
	aliasRule       rule[aliasExpr]
	undefRule       rule[undefExpr]
	phaseRule       rule[phaseExpr]
	lambdaRule      rule[lambdaExpr]
	blockRule       rule[block]
	paramsRule      rule[paramList]
	arrayRule       rule[arrayLiteral]
	hashRule        rule[hashLiteral]
	quotedRule      rule[quoted]
	parenArgsRule   rule[parenArguments]
	indexArgsRule   rule[indexArguments]
	commandArgsRule rule[commandArguments]
	patternsRule    rule[patternList]
)
