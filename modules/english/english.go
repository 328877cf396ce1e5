// Package english is the library that gives Ruby's punctuation globals names.
// The compiler itself knows the names for $~ and its parts, which are locals.
package english

import "github.com/adjutant/adjutant/internal/rt"

// Library is require "English".
var Library = &rt.Library{Names: []string{"English"}, Source: `
alias $ARGV $*
alias $CHILD_STATUS $?
alias $DEFAULT_OUTPUT $>
alias $ERROR_INFO $!
alias $ERROR_POSITION $@
alias $FIELD_SEPARATOR $;
alias $FS $;
alias $INPUT_LINE_NUMBER $.
alias $INPUT_RECORD_SEPARATOR $/
alias $LAST_READ_LINE $_
alias $NR $.
alias $OFS $,
alias $ORS $\
alias $OUTPUT_FIELD_SEPARATOR $,
alias $OUTPUT_RECORD_SEPARATOR $\
alias $PID $$
alias $PROCESS_ID $$
alias $RS $/
`}
