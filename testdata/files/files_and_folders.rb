def try
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

File.write("a", "12345")
try { [File.read("a", 2), File.read("a", 2, 3), File.read("a", nil, 4), File.read("a", 1, 9)] }
try { [File.write("a", "xy", 1), File.write("a", :z, mode: "a"), File.read("a")] }
try { File.open("a", "a+") { |f| [f.read, f.write("+"), f.pos, f.rewind, f.read] } }
try { File.open("a", "r+") { |f| [f.getc, f.write("__"), f.read] } }
try { File.open("a", File::WRONLY | File::APPEND) { |f| f.write("!") } && File.read("a") }
try { File.open("a", File::WRONLY | File::CREAT | File::EXCL) }
try { File.open("a", "q") }
try { File.open("a", "r", mode: "r") }
try { File.open("locked", "w", 0o400) { |f| f.write("x") } && File.stat("locked").mode.to_s(8) }
try { File.open(File::NULL, "w") { |f| f.write("gone") } }
try { f = File.new("a"); [f, f.path, f.close, f] }
try { File.open("a") { |f| File.rename("a", "b"); File.delete("b"); f.read } }
try { File.open("c", "w") { |f| f.write("1"); File.rename("c", "d"); f.write("2") } && File.read("d") }
try { [IO.copy_stream("d", "e"), File.open("e", "a") { |f| IO.copy_stream("d", f, 1) }, IO.read("e")] }

File.binwrite("bom", "\xEF\xBB\xBFid\r\nx\r\n")
try { [File.read("bom", encoding: "bom|utf-8"), File.open("bom", "r:BOM|UTF-8", &:gets), File.read("bom").size] }
try { File.readlines("bom", mode: "rt:bom|utf-8") }
File.binwrite("latin", "caf\xE9\n")
try { [File.read("latin", encoding: "iso-8859-1:utf-8"), File.read("latin").valid_encoding?, File.read("latin", encoding: "ISO-8859-1").encoding] }
try { File.open("latin", "w:windows-1252") { |f| f.write("€") } && File.binread("latin") }
File.binwrite("wide", "\xFF\xFEa\x00\n\x00b\x00")
try { File.readlines("wide", mode: "rb:bom|utf-16le:utf-8") }

File.symlink("d", "link")
File.symlink("nowhere", "dangling")
%w[d link dangling docs none].each do |name|
  p %i[exist? file? directory? symlink? zero? readable? executable?].map { |test| File.send(test, name) }
end
try { [File.readlink("link"), File.ftype("link"), File.stat("link").ftype, File.identical?("d", "link"), File.basename(File.realpath("link"))] }
try { [File.chmod(0o640, "d"), File.stat("d").mode.to_s(8), File.world_readable?("d"), File.size?("d")] }
try { [File.utime(Time.at(5), Time.at(1_000_000), "d"), File.mtime("d").to_i, File.truncate("d", 1), File.size("d")] }
%i[read size mtime stat lstat readlink delete].each { |name| try { File.send(name, "none") } }
%i[children rmdir chdir empty?].each { |name| try { Dir.send(name, "none") } }
try { File.read("docs") }
try { File.write("docs", "") }
try { File.rename("none", "other") }
try { File.symlink("a", "d") }
try { Dir.mkdir("docs") }
try { File.read("a\0") }
try { File.read(nil) }
try { File.read("") }

try { [File.expand_path("../x/./y", "/a/b"), File.expand_path("a") == File.join(Dir.pwd, "a"), File.dirname("/a/b/c", 2), File.join("a", ["b", ["c"]], "")] }
try { Dir.chdir("docs") { |name| [name, File.basename(Dir.pwd), File.exist?("../VERSION")] } }
try { Dir.open("docs") { |dir| [dir.path, dir.children.sort, dir.sort] } }

Dir.mkdir("g")
Dir.chdir("g")
%w[a a/b a/.h a-z].each { |name| Dir.mkdir(name) }
%w[x.rb .dot a/y.rb a/b/z.rb a/b/z.txt a/.h/s.rb a-z/q.rb].each { |name| File.write(name, "") }
File.symlink("a", "l")
%w[* */ **/ **/* **/*.rb */*.rb a/**/z.* {x,a/y}.rb .* ./*.rb a/../*.rb a/b a/b/ none none/* **/b/* **/**/y.rb a/** ?.r[a-c] **/.h/*].each do |pattern|
  p [pattern, Dir.glob(pattern), Dir.glob(pattern, File::FNM_DOTMATCH)]
end
p Dir.glob(%w[*.txt *.rb], base: "a/b"), Dir["*.rb", "a/*.rb"], Dir.glob("#{Dir.pwd}/*.rb").size
