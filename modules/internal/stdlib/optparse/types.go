package optparse

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/date"
	"github.com/adjutant/adjutant/modules/internal/stdlib/shellwords"
	"github.com/adjutant/adjutant/modules/internal/stdlib/uri"
)

// The libraries optparse/date, optparse/time, optparse/uri and optparse/shellwords.
var (
	Date = library("date", date.Library, parsing("Date")+parsing("DateTime"))
	Time = library("time", date.Time, parsing("Time"))
	URI  = library("uri", uri.Library, "OptionParser.accept(URI) { |text| URI.parse(text) }")

	Shellwords = library("shellwords", shellwords.Library, "OptionParser.accept(Shellwords) { |text| Shellwords.split(text) }")
)

func library(name string, needs *rt.Library, source string) *rt.Library {
	return &rt.Library{Names: []string{"optparse/" + name}, Needs: []*rt.Library{Library, needs}, Source: source}
}

func parsing(class string) string {
	return "OptionParser.accept(" + class + ") do |text|\n" + class + ".parse(text)\n" +
		"rescue ArgumentError\nraise OptionParser::InvalidArgument.new(text)\nend\n"
}
