package modules

import (
	"github.com/adjutant/adjutant/internal/rt"
	"github.com/adjutant/adjutant/modules/base64"
	"github.com/adjutant/adjutant/modules/benchmark"
	"github.com/adjutant/adjutant/modules/bigdecimal"
	"github.com/adjutant/adjutant/modules/cgi"
	"github.com/adjutant/adjutant/modules/core"
	"github.com/adjutant/adjutant/modules/csv"
	"github.com/adjutant/adjutant/modules/date"
	"github.com/adjutant/adjutant/modules/delegate"
	"github.com/adjutant/adjutant/modules/digest"
	"github.com/adjutant/adjutant/modules/english"
	"github.com/adjutant/adjutant/modules/forwardable"
	"github.com/adjutant/adjutant/modules/fs"
	"github.com/adjutant/adjutant/modules/gem"
	"github.com/adjutant/adjutant/modules/http"
	"github.com/adjutant/adjutant/modules/ipaddr"
	"github.com/adjutant/adjutant/modules/json"
	"github.com/adjutant/adjutant/modules/logger"
	"github.com/adjutant/adjutant/modules/matrix"
	"github.com/adjutant/adjutant/modules/observer"
	"github.com/adjutant/adjutant/modules/optparse"
	"github.com/adjutant/adjutant/modules/ostruct"
	"github.com/adjutant/adjutant/modules/platform"
	"github.com/adjutant/adjutant/modules/prime"
	"github.com/adjutant/adjutant/modules/process"
	"github.com/adjutant/adjutant/modules/securerandom"
	"github.com/adjutant/adjutant/modules/shellwords"
	"github.com/adjutant/adjutant/modules/singleton"
	"github.com/adjutant/adjutant/modules/strscan"
	"github.com/adjutant/adjutant/modules/timeout"
	"github.com/adjutant/adjutant/modules/tsort"
	"github.com/adjutant/adjutant/modules/uri"
	"github.com/adjutant/adjutant/modules/yaml"
	"github.com/adjutant/adjutant/modules/zlib"
)

// always lists what every interpreter has without require.
var always = []func(*rt.Builder){
	core.Define,
	fs.Define,
	process.Define,
	gem.Define,
	platform.Define,
}

// standard lists what require can load in every interpreter, by name.
var standard = []*rt.Library{
	yaml.Library,
	yaml.Store,
	csv.Library,
	json.Library,
	english.Library,
	bigdecimal.Library,
	bigdecimal.Math,
	bigdecimal.Util,
	timeout.Library,
	strscan.Library,
	shellwords.Library,
	ostruct.Library,
	forwardable.Library,
	singleton.Library,
	logger.Library,
	benchmark.Library,
	observer.Library,
	delegate.Library,
	tsort.Library,
	cgi.Library,
	cgi.ERB,
	platform.Etc,
	platform.Console,
	optparse.Library,
	ipaddr.Library,
	matrix.Library,
	prime.Library,
	securerandom.Formatter,
	securerandom.Library,
	fs.FileUtils,
	fs.Find,
	fs.StringIO,
	fs.Tempfile,
	fs.TmpDir,
	uri.Library,
	date.Library,
	date.Time,
	digest.Library,
	digest.OpenSSL,
	base64.Library,
	zlib.Library,
	http.NetHTTP,
	http.OpenURI,
	process.Open3,
}
