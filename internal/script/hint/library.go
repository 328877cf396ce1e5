package hint

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

const onlyHTTP = "the network is reached only by HTTP: use net/http or open-uri"

// socketClasses lists what CRuby's socket library has, and ours leaves undefined.
var socketClasses = []string{"TCPSocket", "TCPServer", "UDPSocket", "UNIXSocket", "UNIXServer", "IPSocket", "Addrinfo"}

// insteadOfLibrary says what to write in place of a library that scripts often ask for.
func insteadOfLibrary(name string) string {
	family, _, _ := strings.Cut(name, "/")
	switch {
	case family == "sqlite3":
		return "keep the data in a file of your own, with pstore or yaml/store, or File.write and JSON.generate"
	case family == "minitest" || family == "rspec":
		return "use minitest/autorun, which has Minitest::Test, describe and it, and minitest/mock"
	case family == "rexml" || family == "nokogiri":
		return "use rexml/document for XML; read HTML with scan or StringScanner and CGI.unescapeHTML"
	case name == "net/smtp" || family == "httparty" || family == "faraday":
		return onlyHTTP
	case family == "bundler":
		return "remove it: the standard library needs no set-up, and other code comes from the load path"
	}
	return ""
}

// Library returns what to do about a require of a name that none of libraries has.
func Library(name string, libraries []*rt.Library) string {
	if instead := insteadOfLibrary(name); instead != "" {
		return instead
	}
	var known []string
	for _, library := range libraries {
		known = append(known, library.Names...)
	}
	if nearest := diag.Nearest(name, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/") {
		return "check the path; require_relative starts from the folder of the script"
	}
	return "it is not on the load path (-I); use the standard library, or write the code in the script"
}
