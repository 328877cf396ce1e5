require "fileutils"
require "pathname"

File.write("first", "a")
p File.link("first", "second"), File.stat("first").nlink, File.identical?("first", "second"), File.stat("first").ino == File.stat("second").ino
File.write("second", "b", mode: "a")
p File.read("first"), (File.link("first", "second") rescue $!.class), (File.link("none", "third") rescue $!.class)
File.delete("first")
p File.read("second"), File.stat("second").nlink, File.owned?("second"), File.stat("second").uid == Process.uid

FileUtils.mkdir_p(%w[tree/inner into])
File.write("tree/inner/leaf", "leaf")
FileUtils.ln("second", "into", verbose: true)
FileUtils.ln("tree/inner/leaf", "second", force: true)
FileUtils.cp_lr("tree", "snapshot")
Pathname("fourth").make_link("second")
p File.read("into/second"), File.read("second"), File.stat("snapshot/inner/leaf").nlink, (File.link("tree", "folder") rescue $!.class)

FileUtils.ln_sr("tree/inner/leaf", "into/near")
FileUtils.ln_s("tree/inner", "into/folder", relative: true)
p File.readlink("into/near"), File.readlink("into/folder")

FileUtils.mkdir_p(%w[top/a/b/c top/kept])
FileUtils.rmdir("top/a/b/c", parents: true)
p Dir.children("top")

old = File.umask(0o077)
File.write("private", "")
Dir.mkdir("closed")
p File.umask(0)
File.open("shared", "w") { it << "a" }
File.write("private", "again")
File.umask(old)
p %w[private closed shared].map { format("%o", File.stat(it).mode & 0o777) }
p Pathname.mktmpdir { |dir| [dir.class, dir.directory?] }
