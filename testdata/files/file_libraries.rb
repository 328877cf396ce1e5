require "fileutils"
require "find"
require "pathname"
require "tempfile"
require "tmpdir"

def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def tree(root) = Find.find(root).to_a

try { FileUtils.mkdir_p("t/a/b") }
try { FileUtils.mkdir_p(%w[t/a t/c .]) }
try { FileUtils.touch(%w[t/a/1 t/a/b/2]) }
try { FileUtils.mkdir_p("t/a/1") }
try { FileUtils.ln_s("1", "t/a/link") && nil }
try { FileUtils.cp_r("t/a", "t/c"); FileUtils.cp_r("t/a/.", "t/d"); tree("t") }
try { File.symlink?("t/d/link") }
try { FileUtils.cp("t/a/1", "t/a") }
try { FileUtils.cp("none", "t") }
try { FileUtils.mv(%w[t/d/1 t/d/b], "t/c"); FileUtils.mv("t/d", "t/e"); tree("t/c") + tree("t/e") }
try { FileUtils.mv("none", "t") }
try { FileUtils.chmod("u+x,go-r", "t/a/1"); FileUtils.cp("t/a/1", "t/copy"); File.stat("t/copy").mode.to_s(8) }
try { FileUtils.touch("t/copy", mtime: Time.at(9)); FileUtils.cp("t/copy", "t/kept", preserve: true); File.mtime("t/kept").to_i }
try { [FileUtils.uptodate?("t/a/1", ["t/copy"]), FileUtils.uptodate?("t/copy", ["t/a/1"]), FileUtils.cmp("t/copy", "VERSION")] }
try { FileUtils.rm("none") }
try { [FileUtils.rm_f("none"), FileUtils.rm_rf("none"), FileUtils.rm_rf("t", noop: true, verbose: true)] }
try { FileUtils.rmdir("t") }
try { seen = []; Find.find("t") { |path| File.basename(path) == "c" ? Find.prune : seen << path }; seen }
try { Find.find("none") { nil } }
try { FileUtils.ln_s("../docs", "t/docs"); FileUtils.rm_r("t"); [File.exist?("t"), Dir.empty?("docs")] }

kept = nil
try { Dir.mktmpdir("job") { |dir| File.write("#{kept = dir}/x", "1"); [File.basename(dir)[0, 3], Dir.children(dir)] } }
try { File.exist?(kept) }
try { Dir.mktmpdir { |dir| FileUtils.cp_r("docs", dir); FileUtils.mv("#{dir}/docs", "back"); Dir.children("back").sort } }
try { Tempfile.create(%w[a .csv]) { |f| f.puts "row"; f.rewind; [f.class, File.extname(kept = f.path), f.read, f.stat.mode.to_s(8)] } }
try { File.exist?(kept) }
try { Tempfile.create("here", ".") { |f| kept = f.path; File.exist?(kept) } && File.exist?(kept) }
file = Tempfile.new("t")
try { file.write("abc"); file.close; [file.size, File.read(file.path), file.open.read] }
try { kept = file.path; file.unlink; file.write("d"); file.rewind; [file.path, File.exist?(kept), file.read] }

path = Pathname("a//b/../c.tar.gz")
try { [path.cleanpath, path.cleanpath(true), path.parent, path.sub_ext(".x"), path.sub("c", "d"), path.basename(".*"), path + "/r"] }
try { [path == Pathname(path.to_s), { path => 1 }[Pathname(path.to_s)], path <=> Pathname("a-"), path <=> 1, Pathname("/").root?] }
try { Pathname("/a").relative_path_from("b") }
try { Pathname("a").relative_path_from("..") }
try { Pathname("docs").then { |d| [d.children(false).sort, d.entries.size, d.find.count, d.empty?, d.realpath.absolute?] } }
try { Pathname("new/file").then { |f| [f.dirname.mkpath, f.write("é"), f.size, f.binread, f.rename("new/x"), Pathname("new/x").delete] } }
