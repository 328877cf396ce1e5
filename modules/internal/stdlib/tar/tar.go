// Package tar is the part of rubygems/package that reads and writes tar archives.
package tar

import (
	_ "embed" // for tar.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
	"github.com/adjutant/adjutant/modules/internal/stdlib/zlib"
)

//go:embed tar.rb
var source string

// Library is rubygems/package.
var Library = &rt.Library{
	Names:  []string{"rubygems/package", "rubygems/package/tar_header", "rubygems/package/tar_reader", "rubygems/package/tar_writer"},
	Needs:  []*rt.Library{zlib.Library, fs.StringIO},
	Source: source,
}
