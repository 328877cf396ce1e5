require "fileutils"

mode = ->(name) { File.stat(name).mode.to_s(8) }
File.write("tool", "abc")
p FileUtils.chmod("u=rwx,g=u,o-rwx", "tool"), mode["tool"]
Dir.mkdir("shared")
File.chmod(0o1777, "shared")
FileUtils.chmod("g+s,o-w", "shared")
p mode["shared"], File.sticky?("shared")

FileUtils.install("tool", "new/bin/tool", mode: 0o700)
FileUtils.install("tool", "other/bin/")
p mode["new/bin/tool"], Dir.children("other/bin"), FileUtils.mv("tool", "moved"), FileUtils.ln_s("moved", "link")
File.open("moved", "r+") { |file| p file.pwrite("X", 2), file.pos, file.sysseek(0, :END) }
p File.read("moved")
