// Package logger is Ruby's logger library: levelled messages to a stream or a file.
package logger

import (
	_ "embed"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed logger.rb
var source string

// Library is logger.
var Library = &rt.Library{Names: []string{"logger"}, Source: source}
