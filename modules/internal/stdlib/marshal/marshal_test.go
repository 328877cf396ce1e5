package marshal_test

import (
	"testing"

	"github.com/adjutant/adjutant/modules/internal/scripttest"
)

func FuzzLoad(f *testing.F) {
	scripttest.Fuzz(f, `require "date"; require "uri"; require "csv"; Pair = Struct.new(:a)
		begin; v = Marshal.load("\4\b".b + text.b); v.inspect; Marshal.dump(v); rescue StandardError, SystemStackError; end`,
		"[\bI\"\x06a\x06:\x06ET@\x06l+\a\x00\x00\x00@", "}\x06:\x06af\b1.5i\x06", "S:\tPair\x06:\x06a0", "e:\x0fComparableo:\vObject\x06:\a@a@\x00",
		"o:\nRange\b:\texclF:\nbegini\x06:\bendi\a", "o:\rKeyError\b:\tmesg0:\bkeyi\x06:\ncause@\x00", "o:\bSet\x06:\n@hash{\x06i\x06T",
		"Iu:\tTime\rA\x00\x1e\x80\x00\x00P\x10\b:\voffseti\x02 \x1c:\rnano_numi\x06:\rnano_deni\a", "U:\rRational[\ai\bi\x06",
		"U:\tDate[\vi\x00i\x03\xe3\x84%i\x00i\x00i\x00f\f2299161", "I/\x06a\x01\x06:\x06EF", "C:\tHash{\x00", "o:\x0eURI::HTTP\x06:\n@host\"\x06a",
		"o:\rCSV::Row\x06:\t@row[\x06[\a00", "o:\x0fCSV::Table\x06:\v@table[\x00")
}

func TestMarshalStopsAtTheLimits(t *testing.T) {
	scripttest.Stopped(t, "",
		`text = "x" * 100_000; Marshal.dump(Array.new(1000) { text.dup })`,
		`Marshal.load("\4\b[\3\0\0\x10".b + "[\0" * 0x100000)`)
}

func TestMarshalKeepsLabels(t *testing.T) {
	scripttest.Labelled(t, "Box = Struct.new(:held)",
		`Marshal.dump([Box.new(secret)])`,
		`Marshal.load(Marshal.dump([Box.new(secret)]))[0].held`,
		`Marshal.load(Marshal.dump({a: secret.to_i}))[:a]`)
}
