require "fileutils"
require "stringio"

def show(*paths) = p(paths.map { File.symlink?(it) ? "-> #{File.readlink(it)}" : File.read(it) })

FileUtils.mkdir_p("from/deep")
File.write("from/deep/a", "new")
File.write("target", "old")
File.symlink("deep/a", "from/link")
File.symlink("target", "pointer")

FileUtils.copy_entry("pointer", "kept")
FileUtils.copy_entry("pointer", "followed", false, true)
FileUtils.cp_r("pointer", "kept too", dereference_root: false)
FileUtils.copy_file("pointer", "file", false, true)
show "kept", "followed", "kept too", "file"

FileUtils.copy_entry("from/deep/a", "kept", true, false, true)
show "kept", "target"
FileUtils.copy_entry("from/deep/a", "pointer")
show "pointer", "target"

FileUtils.cp_r("from", "to")
FileUtils.cp_r("from/.", "to", remove_destination: true)
show "to/link", "to/deep/a"
begin
  FileUtils.cp_r("from/.", "to")
rescue SystemCallError => e
  p e.class
end
p FileUtils.compare_stream(StringIO.new("a"), StringIO.new("a")), FileUtils.compare_stream(StringIO.new("a"), StringIO.new("b"))
